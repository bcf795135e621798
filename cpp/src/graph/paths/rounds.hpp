// Shortest paths from up to kPanel sources at once, in a graph whose paths have few edges.
//
// This is the Bellman-Ford algorithm in the order of memory, with one SIMD lane per source.
// Rounding is monotone, so relaxing edges in any order until nothing changes gives the bits of
// Dijkstra's algorithm. Where rows fill many dimensions, no order suits several sources, and each
// step in the order of distance misses the cache. But paths are then short, and a few rounds over
// the graph find them all.
#pragma once

#include "graph/compact_graph.hpp"

namespace uncrease::detail {

/// Whether nine nodes in ten are within log2(size) edges of the source. Those of a large sheet or
/// solid are not.
bool has_short_paths(const CompactGraph& graph, Node source);

/// Writes kPanel distances for each node. Returns false if the rounds take too long, as when
/// shortest paths prefer many short edges to a few long ones.
bool solve_by_rounds(const CompactGraph& graph, const std::vector<Node>& sources, double* distances,
                     Workers& workers);

}  // namespace uncrease::detail
