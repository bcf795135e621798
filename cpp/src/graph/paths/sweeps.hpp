// Shortest paths from up to kPanel nearby sources at once.
//
// This is the Bellman-Ford algorithm with a good visiting order, and with one SIMD lane per source.
// Rounding is monotone, so relaxing edges in any order until nothing changes gives the bits of
// Dijkstra's algorithm. The distances from a central source give an order that is nearly right for
// all sources, and sweeps along it correct the rest. Between the sources, some paths run across
// that order and gain only a few edges per sweep. Sweeps in the orders of other pivots finish
// those.
#pragma once

#include "graph/paths/sweep_order.hpp"

namespace uncrease::detail {

/// The bytes that solve_by_sweeps needs for each node beside its distances.
inline constexpr Index kScratchPerNode = 32;

/// Writes kPanel distances for each node, and returns the place of each node's among them. The
/// sources are nodes, the central one first. There may be no pivots. Returns nothing if the sweeps
/// take too long, as when shortest paths zigzag through every order.
std::vector<Node> solve_by_sweeps(const CompactGraph& graph, const std::vector<Node>& sources,
                                  const std::vector<SweepOrder>& pivots, double* distances,
                                  Workers& workers);

}  // namespace uncrease::detail
