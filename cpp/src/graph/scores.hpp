// Scores how typical new rows are, by comparing their neighbourhoods with the nodes' own.
#pragma once

#include "search/neighbors.hpp"

namespace uncrease::detail {

/// A radius reaches this many neighbours. Fewer are noisy, and more reach out of a small cluster.
inline constexpr Index kScoreRank = 5;

/// Minus a row's radius, over the mean radius of its nearest nodes.
Vector scores(const Neighbors& hops, const Vector& radii);

}  // namespace uncrease::detail
