// Points known only by a matrix of their distances.
#pragma once

#include "spaces/point_set.hpp"

namespace uncrease::detail {

/// Requires a square, symmetric, non-negative matrix with a zero diagonal, each to 1e-6 of its
/// largest entry, which is returned.
double check_distance_matrix(const char* name, MatrixView distances);

std::unique_ptr<PointSet> make_precomputed_points(const char* name, MatrixView X);

/// For rows that hold the distances to `size` training points, the nearest of those in `columns`.
Neighbors nearest_by_distances(const char* name, MatrixView rows, Index size,
                               const Indices& columns, double scale, Index k, Workers& workers);

}  // namespace uncrease::detail
