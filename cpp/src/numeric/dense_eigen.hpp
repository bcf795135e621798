// All eigenpairs of a small symmetric matrix.
#pragma once

#include "numeric/workers.hpp"

namespace uncrease {

struct Eigenpairs {
  Vector values;   ///< descending
  Matrix vectors;  ///< one unit eigenvector per row
};

}  // namespace uncrease

namespace uncrease::detail {

/// The `count` algebraically largest pairs. The matrix must be exactly symmetric.
Eigenpairs dense_eigenpairs(MatrixView matrix, Index count, Workers& workers);

}  // namespace uncrease::detail
