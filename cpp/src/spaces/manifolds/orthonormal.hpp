// Matrices with orthonormal rows: what rotations and subspaces share.
#pragma once

#include <optional>
#include <string>

#include "numeric/workers.hpp"

namespace uncrease::detail {

/// Why the rows, which the message calls columns, are not orthonormal; empty if they are.
std::string orthonormality_defect(MatrixView rows);

/// A Newton-Schulz step, which squares a small departure from orthonormality.
Matrix polish(MatrixView rows);

/// The nearest matrix with orthonormal rows, unless the rank is too low for there to be one. With
/// `mirrored`, the nearest of the opposite orientation.
std::optional<Matrix> polar_factor(MatrixView rows, bool mirrored, Workers& workers);

/// The largest 2-norm of the sines of `count` angles with this 2-norm. Equal angles attain it.
double largest_sines(double norm, Index count);

/// Finishes exp(X) = cos(T) start + sinc(T) X, with T = sqrt(X X'), from the rows of
/// [X | start | I] after orthogonalise_rows on X.
Matrix turn(MatrixView rotated, Index length);

}  // namespace uncrease::detail
