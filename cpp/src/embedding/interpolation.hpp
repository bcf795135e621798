// Maps coordinates to rows by moving least squares (Lancaster and Salkauskas, 1981). A plane is
// fitted to the nearest embedded rows, each weighted by its inverse squared distance. The result
// passes through every row, and is linear where the data is.
#pragma once

#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {

/// Returns interpolation weights that sum to 1, from rows' offsets to the query, nearest first.
Matrix blending_shares(Matrix offsets);

/// Returns the weighted sum of the rows; on a manifold, in the tangent space at the first row.
Matrix blend(Matrix rows, MatrixView shares, const Geometry* geometry);

}  // namespace uncrease::detail
