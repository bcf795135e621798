// Describes where each node is by its geodesics from a few landmarks, whatever the metric.
#pragma once

#include "numeric/kernel_types.hpp"
#include "numeric/workers.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

inline constexpr Index kPositionLandmarks = 16;  // twice as many do not give better clusters

/// Returns a row for each node. Only differences within a connected component mean something. The
/// graph's edges may be in any order, and their lengths must be below 2.
Matrix positions_of(const Graph& graph, const std::vector<Node>& components, Workers& workers);

}  // namespace uncrease::detail
