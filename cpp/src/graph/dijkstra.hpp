// Shortest paths from one source.
#pragma once

#include "graph/compact_graph.hpp"
#include "spaces/neighbors.hpp"

namespace uncrease::detail {

struct ShortestPaths {
  Vector distances;         ///< by node; infinity where there is no path
  std::vector<Node> order;  ///< the nodes reached, nearest first
};

ShortestPaths dijkstra(const CompactGraph& graph, Node source, Workers& workers);

/// Goes on from a frontier: the nodes, with their distances, whose edges have yet to be followed.
void finish_dijkstra(const CompactGraph& graph, std::vector<Neighbor> frontier, Vector& distances,
                     Workers& workers);

}  // namespace uncrease::detail
