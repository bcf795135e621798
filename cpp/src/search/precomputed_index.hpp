// The index of points that are known only by a matrix of their distances.
#pragma once

#include "search/index.hpp"

namespace uncrease::detail {

MatrixView as_distances(const char* name, SampleView X);

/// The error that float32 arithmetic may leave in distances up to `largest`. It is relative, except
/// that 1 - cos carries the rounding of 1 however small it is.
double rounding_slack(double largest);

[[noreturn]] void refuse_negative(const char* name, double distance, Index row, Index column);

inline double as_rdist(double distance, double scale) {
  return distance > 0 ? distance * scale : 0.0;
}

/// Requires a square, symmetric, non-negative matrix with a zero diagonal, each up to rounding.
/// Returns its largest entry.
double check_distance_matrix(const char* name, MatrixView distances);

std::unique_ptr<SearchIndex> make_precomputed_index(const char* name, MatrixView X);

/// For rows that hold the distances to `size` training points, the nearest of those in `columns`.
Neighbors nearest_by_distances(const char* name, SampleView X, Index size, const Indices& columns,
                               double scale, Index k, Workers& workers);

}  // namespace uncrease::detail
