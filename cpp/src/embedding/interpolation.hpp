// From coordinates back to rows, by moving least squares (Lancaster and Salkauskas, 1981).
//
// A plane is fitted to the nearest embedded rows, each weighted by its inverse squared distance.
// The result passes through every row, and is linear where the data is.
#pragma once

#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {

/// One row of shares that add up to 1, for the offsets of some rows from a place, nearest first.
Matrix blending_shares(Matrix offsets);

/// Mixes rows by their shares, in the tangent space at the first if there is a geometry.
Matrix blend(Matrix rows, MatrixView shares, const Geometry* geometry);

}  // namespace uncrease::detail
