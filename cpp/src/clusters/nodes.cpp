#include "clusters/nodes.hpp"

#include "clusters/rounded_columns.hpp"
#include "graph/connected.hpp"
#include "graph/copies.hpp"
#include "graph/left_out.hpp"
#include "graph/neighbor_graph.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"

namespace uncrease::detail {
namespace {

// With fewer neighbours than this, chance gaps split small data.
constexpr Index kLeastNeighbors = 10;
// Data of at least so many rows is never treated as fewer, however often its rows repeat.
constexpr double kFewRows = 100;

// More neighbours blur thin clusters, and fewer let chance gaps split one.
Index neighbor_count(Index n) {
  const auto usual = static_cast<Index>(2 * std::sqrt(static_cast<double>(n)) / 3);
  return std::clamp(usual, std::clamp<Index>(n / 3, 2, kLeastNeighbors), kUsualNeighbors);
}

}  // namespace

// Sets a mass for each row. The unit is the median, so repeating every row changes nothing.
void ClusterNodes::weigh(const Vector& weights) {
  masses.assign(weights.size(), 0);
  for (Index row = 0; row < size_of(weights); ++row) masses[originals[row]] += weights[row];
  Vector own;
  std::copy_if(masses.begin(), masses.end(), std::back_inserter(own),
               [](double mass) { return mass > 0; });
  std::sort(own.begin(), own.end());
  const double total = std::accumulate(own.begin(), own.end(), 0.0);
  const double rows = std::max(total, static_cast<double>(own.size()));
  unit = std::min(own[own.size() / 2], total / std::min(rows, kFewRows));
  unit = std::max(unit, total * 0x1p-28);  // so that the sums of the graph's integers fit
  for (double& mass : masses) mass = mass > 0 ? std::max(mass / unit, 0x1p-20) : 0;
  const double n = std::floor(total / unit + 0.5);
  k = neighbor_count(static_cast<Index>(n));
  smallest = std::clamp<Index>(static_cast<Index>(std::sqrt(n) / 3), 4, 8);
}

void ClusterNodes::take_supplied(const Graph& lists, const Vector& weights) {
  if (std::count(weights.begin(), weights.end(), 0.0) > 0)
    refuse("with supplied neighbour lists, no sample_weight may be 0");
  check_supplied("graph", lists);
  const Index others = size_of(weights) - 1;
  const Index width = usual_length(lists);
  originals = first_indices(others + 1);
  weigh(weights);
  if (width < others) k = std::min(k, std::max<Index>(width, 1));
  nearest = padded_lists(lists, std::min(k, others));
}

ClusterNodes::ClusterNodes(const NeighborGraph& graph, const Space& space, const Vector& weights,
                           NeighborSearch neighbors, Workers& workers) {
  if (graph.is_supplied()) {
    take_supplied(graph.supplied, weights);
    return;
  }
  const Space lengths = path_space(space);
  spread = without_rounding(graph.points, lengths, neighbor_count(graph.size()), workers);
  const NeighborGraph changed = spread ? unsearched(*spread, lengths) : NeighborGraph();
  const NeighborGraph& used = spread ? changed : graph;
  Lists lists = lists_of(used, lengths, kUsualNeighbors, neighbors, workers);
  originals = lists.originals;
  weigh(weights);
  // A row that is repeated often enough to be a cluster is no outlier.
  Marks unwanted(masses.size());
  Marks spared(masses.size());
  for (Index row = 0; row < size_of(masses); ++row) {
    unwanted[row] = masses[row] == 0;
    spared[row] = masses[row] >= static_cast<double>(smallest);
  }
  const Index width = std::min<Index>(k, std::count(unwanted.begin(), unwanted.end(), false) - 1);
  leave_out(used.points, lengths, lists, width, workers, unwanted, spared);
  originals = lists.originals;
  points = lists.points;
  recall = lists.recall;
  const Indices rows = distinct_rows(originals);
  masses = take(masses, rows);
  nearest = {size_of(rows), width};
  for (Index node = 0; node < nearest.rows; ++node) {
    for (Index rank = 0; rank < width; ++rank) {
      const auto [rdist, other] = lists.nearest.at(node, rank);
      check_related(rdist, rows[node]);
      nearest.set(node, rank, {points->length(rdist), other});
    }
  }
}

}  // namespace uncrease::detail
