#include "embedding/distortion.hpp"

#include "graph/copies.hpp"
#include "graph/paths/dijkstra.hpp"
#include "numeric/elementary.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail {
namespace {

// Fixed, so that fits with different numbers of neighbours can be compared.
constexpr Index kNeighbors = 10;
// The mean over this many rows is accurate to about 5%.
constexpr Index kSampleRows = 400;

double sum_of_least(Vector values, Index count) {
  std::partial_sort(values.begin(), values.begin() + count, values.end());
  return ordered_sum(values.data(), count);
}

// Returns the distances from a node to the listed ones, and to candidates for its nearest
// neighbours. Its edges serve as those if k is large enough and the repair has left it enough.
// They then lack only what an approximate search missed, or what the repair cut.
std::pair<Vector, Vector> lengths_from(const Nodes& nodes, Node row,
                                       const std::vector<Node>& listed, Workers& workers) {
  const CompactGraph& graph = nodes.compact;
  if (!nodes.points) return dijkstra_until(graph, row, listed, workers);
  const auto rdists = nodes.points->rdists(workers);
  const auto measure = [&](const std::vector<Node>& others) {
    Vector lengths(others.size());
    rdists(row, others.data(), size_of(others), lengths.data());
    for (double& rdist : lengths)
      rdist = rdist == kNoSharedColumns ? kInf : nodes.points->length(rdist);
    return lengths;
  };
  const Index* starts = &graph.starts[graph.node_of_row[row]];
  if (std::min(nodes.k, starts[1] - starts[0]) >= size_of(listed))
    return {measure(listed),
            Vector(graph.weights.data() + starts[0], graph.weights.data() + starts[1])};
  std::vector<Node> others(graph.size - 1);
  for (Node other = 0; other < graph.size - 1; ++other)
    others[other] = other + (other >= row ? 1 : 0);
  return {measure(listed), measure(others)};
}

}  // namespace

double distortion(const Nodes& nodes, MatrixView embedding, Index axes, Workers& workers) {
  const Indices rows = distinct_rows(nodes.originals);
  const Index n = size_of(rows);
  const Index count = std::min(kNeighbors, n - 1);
  if (count == 0) return 0;
  workers.stage("neighbours");
  Matrix coordinates(n, axes);
  for (Index i = 0; i < n; ++i) std::copy_n(embedding.row(rows[i]), axes, coordinates.row(i));
  Indices sample(std::min(kSampleRows, n));
  for (Index i = 0; i < size_of(sample); ++i) sample[i] = i * (n - 1) / (size_of(sample) - 1);
  const Neighbors found =
      make_index("embedding", coordinates, {}, workers)
          ->nearest_to("embedding", take_rows(coordinates, sample), count + 1, workers);

  workers.stage("distortion");
  const Vector logs =
      workers.collect<double>(size_of(sample), 16, [&](Index first, Index last, Vector& list) {
        for (Index i = first; i < last; ++i) {
          std::vector<Node> shown;
          for (Index rank = 0; size_of(shown) < count; ++rank) {
            if (found.at(i, rank).index != sample[i]) shown.push_back(found.at(i, rank).index);
          }
          auto [to_shown, to_others] =
              lengths_from(nodes, static_cast<Node>(sample[i]), shown, workers);
          const double embedded = sum_of_least(std::move(to_shown), count);
          const double least = std::min(sum_of_least(std::move(to_others), count), embedded);
          // Skip rows whose neighbours are all duplicates, or share no observed column with them.
          if (least > 0 && embedded < kInf)
            list.push_back(portable_log(embedded) - portable_log(least));
        }
      });
  return logs.empty() ? 0
                      : ordered_sum(logs.data(), size_of(logs)) / static_cast<double>(logs.size());
}

}  // namespace uncrease::detail
