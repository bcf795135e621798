// Shortest paths from one source, by Dijkstra's algorithm with a priority queue.
#pragma once

#include "graph/compact_graph.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail {

/// Lowers the distances of some nodes to those offered, and updates all others that this shortens.
void shorten_paths(const CompactGraph& graph, std::vector<Neighbor> offers, double* distances,
                   Workers& workers);

/// The distance to each node, or infinity where there is no path.
Vector dijkstra(const CompactGraph& graph, Node source, Workers& workers);

/// The same for several sources, each in a row of its own, on all threads.
Matrix distances_from_each(const CompactGraph& graph, const std::vector<Node>& sources,
                           Workers& workers);

/// Searches from a row until it has reached the target rows. Returns the distances to those, and
/// to all other rows that it passed, both ascending.
std::pair<Vector, Vector> dijkstra_until(const CompactGraph& graph, Node row,
                                         const std::vector<Node>& targets, Workers& workers);

}  // namespace uncrease::detail
