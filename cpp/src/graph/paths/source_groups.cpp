#include "graph/paths/source_groups.hpp"

#include "graph/paths/dijkstra.hpp"
#include "graph/paths/rounds.hpp"
#include "graph/paths/sweeps.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kScratchBudget = Index{3} << 28;  // bytes for the groups in flight
// With a group's own order, these pivots give four orders to sweep in. More save no visits on
// sheets or cubes.
constexpr Index kPivots = 3;
// With up to this many nodes per source, the sweeps end before the pivots' orders would be made.
constexpr Index kClose = 256;
// With more nodes per source than this, sweeps range from 2.5 times as fast as single searches to
// twice as slow, so one group is tried first.
constexpr Index kScattered = 4096;

// Whether some source of a group is farther from its central one than half of all nodes are. Paths
// between the sources run in every direction, and so they take the most sweeps.
bool spans_half(const SweepOrder& order, const Node* sources) {
  return std::find_first_of(order.begin() + size_of(order) / 2, order.end(), sources,
                            sources + kPanel) != order.end();
}

}  // namespace

SourceGroups::SourceGroups(const CompactGraph& graph, const Indices& sources, bool in_place,
                           Workers& workers)
    : graph_(graph), workers_(workers) {
  for (const Index row : sources) sources_.push_back(graph.node_of_row[row]);
  const Index bytes = graph.size * (kScratchPerNode + (in_place ? 0 : 8 * kPanel));
  const Index affordable = std::min({workers.count(), count(), kScratchBudget / bytes});
  concurrent_ = std::min(workers.count(), std::max<Index>(2, affordable));
  // A single group spans the whole graph, where sweeps are slow. Scattered sources need several
  // groups, and enough memory to keep most threads busy.
  const bool scattered = graph.size > kScattered * size_of(sources);
  const bool promising = scattered ? count() >= 4 && 2 * affordable > workers.count() : count() > 1;
  if (workers.path_method() == PathMethod::automatic) {
    uses_rounds_ = promising && has_short_paths(graph, sources_[0]);
    uses_sweeps_ = uses_rounds_ || (promising && prepare_sweeps(scattered));
  } else {
    uses_sweeps_ =
        workers.path_method() == PathMethod::sweeps && count() > 0 && prepare_sweeps(false);
  }
  if (uses_sweeps_) return;
  // Eight distances fill a cache line.
  stride_ = std::clamp<Index>(size_of(sources), 1, std::min(padded(workers.count(), 8), kPanel));
}

// Returns false if a trial group shows that sweeps would be slower.
bool SourceGroups::prepare_sweeps(bool scattered) {
  const Index total = size_of(sources_);
  if (graph_.size <= kClose * total && workers_.path_method() != PathMethod::sweeps) return true;
  const Node* trial = &sources_[count() / 2 * kPanel];
  std::vector<SweepOrder> orders(kPivots + (scattered ? 1 : 0));
  workers_.for_each(size_of(orders), [&](Index p, Index) {
    const Node pivot =
        p < kPivots ? sources_[std::max<Index>(0, (p + 1) * total / kPivots - 1)] : trial[0];
    orders[p] = sweep_order(graph_, pivot, workers_);
  });
  if (scattered && spans_half(orders.back(), trial)) return false;
  orders.resize(kPivots);
  pivots_ = std::move(orders);
  return true;
}

std::vector<Node> SourceGroups::solve(Index group, double* distances) const {
  const Node* first = &sources_[group * stride_];
  const std::vector<Node> own(first, first + size(group));
  std::vector<Node> places(graph_.node_of_row.data(), graph_.node_of_row.data() + graph_.size);
  if (uses_rounds_) {
    if (solve_by_rounds(graph_, own, distances, workers_)) return places;
  } else if (uses_sweeps_) {
    const std::vector<Node> ranks = solve_by_sweeps(graph_, own, pivots_, distances, workers_);
    if (!ranks.empty()) {
      for (Node& place : places) place = ranks[place];
      return places;
    }
  }
  const Matrix found = distances_from_each(graph_, own, workers_);
  workers_.for_ranges(graph_.size, 8192, [&](Index from, Index to, Index) {
    for (Index node = from; node < to; ++node) {
      for (Index i = 0; i < found.rows; ++i) distances[node * stride_ + i] = found(i, node);
    }
  });
  return places;
}

}  // namespace uncrease::detail
