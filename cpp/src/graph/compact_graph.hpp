// A graph renumbered for cache locality. Path lengths do not depend on the numbering, and callers
// map nodes back to rows, so no result changes.
#pragma once

#include "numeric/buffer.hpp"
#include "numeric/kernel_types.hpp"
#include "numeric/workers.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// The rows in the order of a CompactGraph's nodes.
std::vector<Node> rows_in_patches(const Graph& graph, Workers& workers);

struct CompactGraph {
  CompactGraph(const Graph& graph, Workers& workers);

  Index size;
  Buffer<Node> node_of_row;
  std::vector<Node> row_of_node;
  Buffer<Index> starts;
  Buffer<Node> targets;
  Buffer<double> weights;
};

}  // namespace uncrease::detail
