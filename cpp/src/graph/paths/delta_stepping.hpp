// Delta-stepping (Meyer and Sanders, 2003), which accelerates Dijkstra's algorithm on large graphs.
//
// Each step expands all waiting nodes within some width of the nearest, without a heap. Rounding is
// monotone, so relaxing edges in any order until nothing changes gives the bits of Dijkstra's.
#pragma once

#include "graph/compact_graph.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail {

/// Relaxes edges from a frontier: nodes whose distances are set, but not yet passed on. Returns the
/// frontier that is left when a heap would have been faster, which is normally empty.
std::vector<Neighbor> delta_stepping(const CompactGraph& graph,
                                     const std::vector<Neighbor>& frontier, double* distances,
                                     Workers& workers);

}  // namespace uncrease::detail
