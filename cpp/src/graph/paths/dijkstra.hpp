// Shortest paths by a heap, for graphs on which waves do badly.
#pragma once

#include "graph/compact_graph.hpp"
#include "search/neighbors.hpp"

namespace uncrease::detail {

/// Goes on from a frontier: the nodes, with their distances, whose edges have yet to be followed.
void finish_dijkstra(const CompactGraph& graph, std::vector<Neighbor> frontier, double* distances,
                     Workers& workers);

/// Searches from a row until it has reached the target rows. Returns the distances to those, and
/// to all other rows that it passed, both ascending.
std::pair<Vector, Vector> dijkstra_until(const CompactGraph& graph, Node row,
                                         const std::vector<Node>& targets, Workers& workers);

}  // namespace uncrease::detail
