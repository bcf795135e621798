#include "graph/dijkstra.hpp"

#include <queue>
#include <utility>

#include "numeric/bits.hpp"
#include "spaces/neighbors.hpp"

namespace uncrease::detail {

ShortestPaths dijkstra(const CompactGraph& graph, Node source, Workers& workers) {
  ShortestPaths paths{Vector(graph.size, kFar), {}};
  paths.order.reserve(graph.size);
  const auto later = [](const Neighbor& a, const Neighbor& b) { return b < a; };
  std::priority_queue<Neighbor, std::vector<Neighbor>, decltype(later)> queue(later);
  double* distances = paths.distances.data();
  distances[source] = 0;
  queue.push({0, source});
  while (!queue.empty()) {
    const auto [distance, node] = queue.top();
    queue.pop();
    if (distance > distances[node]) continue;  // a shorter path came later
    if (!queue.empty()) {
      prefetch(&graph.targets[graph.starts[queue.top().index]]);
      prefetch(&graph.weights[graph.starts[queue.top().index]]);
    }
    paths.order.push_back(node);
    if (paths.order.size() % 16384 == 0) workers.poll();
    for (Index at = graph.starts[node]; at < graph.starts[node + 1]; ++at) {
      const double through = distance + graph.weights[at];
      if (through < distances[graph.targets[at]]) {
        distances[graph.targets[at]] = through;
        queue.push({through, graph.targets[at]});
      }
    }
  }
  return paths;
}

}  // namespace uncrease::detail
