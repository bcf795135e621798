// Shortest paths from up to kPanel nearby sources at once.
//
// Rounding is monotone, so relaxing edges in any order until nothing changes ends at the bits of
// Dijkstra's algorithm. The distances from a central source give a visiting order that is nearly
// right for all of them, and sweeps along it mend the rest. Between the sources, some paths run
// across that order, and gain only a few edges with each sweep. The orders of other pivots carry
// those.
#pragma once

#include "graph/paths/sweep_order.hpp"

namespace uncrease::detail {

/// The bytes that solve_in_lanes needs for each node beside its distances.
inline constexpr Index kScratchPerNode = 32;

/// Writes kPanel distances for each node, and returns the place of each node's among them. The
/// sources are nodes, the central one first. There may be no pivots. Returns nothing if the graph
/// resists, as when shortest paths zigzag through every order.
std::vector<Node> solve_in_lanes(const CompactGraph& graph, const std::vector<Node>& sources,
                                 const std::vector<SweepOrder>& pivots, double* distances,
                                 Workers& workers);

}  // namespace uncrease::detail
