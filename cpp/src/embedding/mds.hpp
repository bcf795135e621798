// Classical multidimensional scaling (MDS): the principal axes of a distance matrix.
#pragma once

#include "numeric/workers.hpp"

namespace uncrease::detail {

struct Axes {
  Vector row_means;    ///< of the squared distances
  Vector eigenvalues;  ///< d values; 0 for a missing axis
  Matrix vectors;      ///< one row per axis found, centred, with largest magnitude 1
  Vector spreads;      ///< sqrt(v' B v) per axis found: sqrt(eigenvalue) times the vector's norm
  Matrix coordinates;  ///< n x d
};

/// The distances must be scaled so that their squares are finite.
Axes principal_axes(MatrixView distances, Index d, Workers& workers);

/// Counts the descending eigenvalues above 1e-9 of the first; smaller ones are rounding noise.
Index count_axes(const Vector& eigenvalues);

/// Returns the sign that makes the first significant entry (over 1e-6 of the largest) negative.
double axis_sign(const double* values, Index count);

/// 1 - r^2 between the distances and those of the first 1..d coordinates.
Vector residual_variance(MatrixView distances, MatrixView coordinates, Workers& workers);

}  // namespace uncrease::detail
