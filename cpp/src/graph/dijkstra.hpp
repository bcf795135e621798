// Shortest paths by a heap, for graphs on which waves do badly.
#pragma once

#include "graph/compact_graph.hpp"
#include "spaces/neighbors.hpp"

namespace uncrease::detail {

/// Goes on from a frontier: the nodes, with their distances, whose edges have yet to be followed.
void finish_dijkstra(const CompactGraph& graph, std::vector<Neighbor> frontier, double* distances,
                     Workers& workers);

}  // namespace uncrease::detail
