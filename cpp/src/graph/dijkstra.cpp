#include "graph/dijkstra.hpp"

#include <queue>
#include <utility>

#include "numeric/bits.hpp"

namespace uncrease::detail {

void finish_dijkstra(const CompactGraph& graph, std::vector<Neighbor> frontier, double* distances,
                     Workers& workers) {
  const auto later = [](const Neighbor& a, const Neighbor& b) { return b < a; };
  std::priority_queue<Neighbor, std::vector<Neighbor>, decltype(later)> queue(later,
                                                                              std::move(frontier));
  for (Index visits = 1; !queue.empty(); ++visits) {
    if (visits % 16384 == 0) workers.poll();
    const auto [distance, node] = queue.top();
    queue.pop();
    if (distance > distances[node]) continue;  // a shorter path came later
    if (!queue.empty()) {
      prefetch(&graph.targets[graph.starts[queue.top().index]]);
      prefetch(&graph.weights[graph.starts[queue.top().index]]);
    }
    for (Index at = graph.starts[node]; at < graph.starts[node + 1]; ++at) {
      const double through = distance + graph.weights[at];
      if (through < distances[graph.targets[at]]) {
        distances[graph.targets[at]] = through;
        queue.push({through, graph.targets[at]});
      }
    }
  }
}

}  // namespace uncrease::detail
