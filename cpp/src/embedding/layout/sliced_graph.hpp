// A graph in the sliced ELLPACK format, whose rows can be processed in SIMD lanes.
//
// Nodes that are near each other in the graph are near in memory, and those of one slice have like
// degrees. Each node keeps the order of its edges, and padding has weight 0, so no sum changes.
#pragma once

#include "embedding/layout/force_kernels.hpp"
#include "graph/compact_graph.hpp"

namespace uncrease::detail {

struct SlicedGraph {
  static constexpr Index kSlice = ForceKernels::kSlice;

  SlicedGraph(const Graph& graph, Workers& workers);

  [[nodiscard]] Index degree(Index slice) const {
    return (starts[slice + 1] - starts[slice]) / kSlice;
  }

  std::vector<Node> row_of_node;
  Indices starts;  ///< of each slice's edges, which are stored at [edge * kSlice + node % kSlice]
  std::vector<Node> targets;
  Vector weights;
};

}  // namespace uncrease::detail
