// Each row's nearest point by the distances between rounded rows, for the early epochs of a fit.
#pragma once

#include <deque>

#include "numeric/lazy.hpp"
#include "search/neighbors.hpp"
#include "search/rounded/rounding.hpp"

namespace uncrease::detail {

/// The rounded rows, in blocks that are filled on first use. They must always be the same rows,
/// with the same origin and scale. Blocks beyond the last are rounded anew in every search.
using RoundedBlocks = std::deque<Lazy<Buffer<Word>>>;

/// As many blocks as the rows need, within a budget of memory.
RoundedBlocks room_for(const Rows& rows);

/// Finds the nearest point, and for k = 2 the distance to the second nearest, but not its index.
Neighbors nearest_rounded(MatrixView points, const Rows& rows, Index k, const Vector& origin,
                          double scale, const RoundedBlocks& kept = {});

}  // namespace uncrease::detail
