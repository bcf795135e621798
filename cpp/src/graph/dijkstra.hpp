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

/// Lowers the distances of some nodes to those offered, and passes on the gain to all others.
void shorten_paths(const CompactGraph& graph, const std::vector<Neighbor>& offers,
                   Vector& distances, Workers& workers);

}  // namespace uncrease::detail
