// Stretches a trusted start to the size at which the forces balance.
//
// A curve or a sheet that starts smaller grows everywhere at once, faster than its ends can move
// apart, and so it buckles.
#pragma once

#include <cstdint>

#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// Returns 1 for data in one piece, down to 0 where gaps take up half of the start's width.
double continuity(const Graph& graph, const Matrix& start);

/// Returns 1 for each axis that shows the data's shape, and 0 for one that shows its noise.
Vector axis_shares(const Vector& residual_variance);

/// Takes a graph of attractions. Each axis goes `settled` times its share of the way.
Matrix stretched(const Graph& graph, Matrix start, const Vector& shares, double settled,
                 double repulsion, std::uint64_t seed);

}  // namespace uncrease::detail
