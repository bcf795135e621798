// The filter for sparse rows. Bounds on a distance cost only the cells that a row stores, and exact
// distances decide among the points that they leave, so the bits are those of brute force.
#pragma once

#include "search/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// The k nearest dense points of complete sparse rows, by Euclidean distance plus `offsets`.
Neighbors nearest_of_sparse(MatrixView points, const Rows& rows, Index k, const Vector& offsets);

}  // namespace uncrease::detail
