#include "graph/paths/dijkstra.hpp"

#include <queue>
#include <utility>

#include "graph/paths/delta_stepping.hpp"
#include "numeric/arrays.hpp"
#include "numeric/bits.hpp"

namespace uncrease::detail {

namespace {

// Settles nodes in the order of their distances, until is_last(node) holds or none is left.
template <class IsLast>
void settle(const CompactGraph& graph, std::vector<Neighbor> frontier, double* distances,
            Workers& workers, const IsLast& is_last) {
  const auto later = [](const Neighbor& a, const Neighbor& b) { return b < a; };
  std::priority_queue<Neighbor, std::vector<Neighbor>, decltype(later)> queue(later,
                                                                              std::move(frontier));
  for (Index visits = 1; !queue.empty(); ++visits) {
    if (visits % 16384 == 0) workers.poll();
    const auto [distance, node] = queue.top();
    queue.pop();
    if (distance > distances[node]) continue;  // a shorter path was found after this entry
    if (is_last(node)) return;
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

}  // namespace

void shorten_paths(const CompactGraph& graph, std::vector<Neighbor> offers, double* distances,
                   Workers& workers) {
  const auto is_useless = [&](Neighbor offer) {
    if (offer.rdist >= distances[offer.index]) return true;
    distances[offer.index] = offer.rdist;
    return false;
  };
  offers.erase(std::remove_if(offers.begin(), offers.end(), is_useless), offers.end());
  if (workers.path_method() == PathMethod::automatic)
    offers = delta_stepping(graph, offers, distances, workers);
  settle(graph, std::move(offers), distances, workers, [](Node) { return false; });
}

Vector dijkstra(const CompactGraph& graph, Node source, Workers& workers) {
  Vector distances(graph.size, kInf);
  shorten_paths(graph, {{0, source}}, distances.data(), workers);
  return distances;
}

Matrix distances_from_each(const CompactGraph& graph, const std::vector<Node>& sources,
                           Workers& workers) {
  Matrix distances = large_matrix(size_of(sources), graph.size, &workers);
  workers.for_each(distances.rows, [&](Index i, Index) {
    std::fill_n(distances.row(i), graph.size, kInf);
    shorten_paths(graph, {{0, sources[i]}}, distances.row(i), workers);
  });
  return distances;
}

std::pair<Vector, Vector> dijkstra_until(const CompactGraph& graph, Node row,
                                         const std::vector<Node>& targets, Workers& workers) {
  const Node source = graph.node_of_row[row];
  Vector distances(graph.size, kInf);
  distances[source] = 0;
  Vector to_targets;
  Vector to_settled;
  settle(graph, {{0, source}}, distances.data(), workers, [&](Node node) {
    if (node != source) to_settled.push_back(distances[node]);
    if (std::find(targets.begin(), targets.end(), graph.row_of_node[node]) != targets.end())
      to_targets.push_back(distances[node]);
    return to_targets.size() == targets.size();
  });
  return {to_targets, to_settled};
}

}  // namespace uncrease::detail
