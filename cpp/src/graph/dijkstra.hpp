// Shortest paths from one source.
#pragma once

#include "graph/compact_graph.hpp"

namespace uncrease::detail {

struct ShortestPaths {
  Vector distances;         ///< by node; infinity where there is no path
  std::vector<Node> order;  ///< the nodes reached, nearest first
};

ShortestPaths dijkstra(const CompactGraph& graph, Node source, Workers& workers);

}  // namespace uncrease::detail
