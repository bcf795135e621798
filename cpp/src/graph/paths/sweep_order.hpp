// Orders the nodes so that the shortest paths from one of them run forwards. The order of the
// sweeps changes no bit of their result.
#pragma once

#include "graph/compact_graph.hpp"

namespace uncrease::detail {

using SweepOrder = std::vector<Node>;

/// All nodes by their distance from the pivot, to about six digits.
SweepOrder sweep_order(const CompactGraph& graph, Node pivot, Workers& workers);

}  // namespace uncrease::detail
