// Singular value decompositions of many small matrices, by one-sided Jacobi rotations. Small
// singular values come out accurately, which the manifolds need near 0, near pi and when SPD
// matrices are ill-conditioned.
#pragma once

#include "numeric/workers.hpp"

namespace uncrease::detail {

/// Each row of `stack` is a matrix with `rows` rows. Rotates those rows until their first `length`
/// columns are orthogonal; later columns follow. Entries should be within a factor 2^90 of 1.
void orthogonalise_rows(Matrix& stack, Index rows, Index length, Workers& workers);

}  // namespace uncrease::detail
