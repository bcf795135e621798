// A graph renumbered so that nodes near each other lie near each other in memory.
#pragma once

#include "numeric/buffer.hpp"
#include "numeric/kernel_types.hpp"
#include "numeric/workers.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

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
