// Shortest paths without a heap, for callers that need the distances and not their order.
//
// Rounding is monotone, so relaxing edges in any order until nothing changes ends at the bits of
// Dijkstra's algorithm. Each wave expands all waiting nodes within some width of the nearest.
#pragma once

#include "graph/compact_graph.hpp"
#include "search/neighbors.hpp"

namespace uncrease::detail {

/// Lowers the distances of some nodes to those offered, and passes on the gain to all others.
void shorten_paths(const CompactGraph& graph, const std::vector<Neighbor>& offers,
                   double* distances, Workers& workers);

/// By node; infinity where there is no path.
inline Vector distances_from(const CompactGraph& graph, Node source, Workers& workers) {
  Vector distances(graph.size, kInf);
  shorten_paths(graph, {{0, source}}, distances.data(), workers);
  return distances;
}

/// The same for several sources, each in a row of its own, on all threads.
Matrix distances_from_each(const CompactGraph& graph, const std::vector<Node>& sources,
                           Workers& workers);

}  // namespace uncrease::detail
