// Matrices with orthonormal rows: helpers for rotations and subspaces.
#pragma once

#include <optional>
#include <string>

#include "numeric/workers.hpp"

namespace uncrease::detail {

/// Explains why the rows (the user's columns) are not orthonormal; empty if they are.
std::string orthonormality_defect(MatrixView rows);

/// A Newton-Schulz step, which squares a small departure from orthonormality.
Matrix reorthonormalise(MatrixView rows);

/// Returns the nearest matrix with orthonormal rows, or nothing if the rows are rank-deficient.
/// With `mirrored`, returns the nearest one of the opposite orientation.
std::optional<Matrix> polar_factor(MatrixView rows, bool mirrored, Workers& workers);

/// The largest 2-norm of the sines of `count` angles with this 2-norm. Equal angles attain it.
double largest_sines(double norm, Index count);

/// Finishes exp(X) = cos(T) start + sinc(T) X, with T = sqrt(X X'), from the rows of
/// [X | start | I] after orthogonalise_rows on X.
Matrix follow_geodesic(MatrixView rotated, Index length);

}  // namespace uncrease::detail
