#include "graph/paths/rounds.hpp"

#include "graph/paths/relax_kernels.hpp"
#include "numeric/arrays.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kStretch = 16384;   // nodes between two chances to cancel
constexpr Index kVisitBudget = 24;  // per node; rows that fill 16 dimensions take about 8
// Passing over so many nodes that have nothing to gain costs as much as one visit.
constexpr Index kSkipsPerVisit = 64;

}  // namespace

bool has_short_paths(const CompactGraph& graph, Node source) {
  std::vector<Node> reached{source};
  std::vector<bool> seen(graph.size);
  seen[source] = true;
  Index next = 0;
  for (Index span = 2; span <= graph.size; span *= 2) {
    for (const Index last = size_of(reached); next < last; ++next) {
      for (Index at = graph.starts[reached[next]]; at < graph.starts[reached[next] + 1]; ++at) {
        if (!seen[graph.targets[at]]) reached.push_back(graph.targets[at]);
        seen[graph.targets[at]] = true;
      }
      if (10 * size_of(reached) >= 9 * graph.size) return true;
    }
  }
  return false;
}

bool solve_by_rounds(const CompactGraph& graph, const std::vector<Node>& sources, double* distances,
                     Workers& workers) {
  const Index n = graph.size;
  std::fill_n(distances, n * kPanel, kInf);
  std::vector<unsigned char> stale(n);
  for (Index lane = 0; lane < size_of(sources); ++lane) {
    const Node source = sources[lane];
    distances[source * kPanel + lane] = 0;
    for (Index at = graph.starts[source]; at < graph.starts[source + 1]; ++at)
      stale[graph.targets[at]] = 1;
  }
  const RoundState state{graph.starts.data(), graph.targets.data(), graph.weights.data(), distances,
                         stale.data()};
  const auto refresh = workers.kernels<RelaxKernels>().refresh;
  // The rounds alternate in direction, so that paths of either direction gain many edges in one.
  for (Index spent = 0, step = 1; spent < kVisitBudget * n; step = -step) {
    Index visits = 0;
    for (Index done = 0; done < n; done += kStretch) {
      workers.poll();
      visits += refresh(state, step > 0 ? done : n - 1 - done, std::min(kStretch, n - done), step);
    }
    if (visits == 0) return true;
    spent += visits + n / kSkipsPerVisit;
  }
  return false;
}

}  // namespace uncrease::detail
