// The few largest eigenpairs of a large symmetric matrix.
#pragma once

#include "numeric/dense_eigen.hpp"
#include "numeric/workers.hpp"

namespace uncrease::detail {

/// The matrix must be exactly symmetric, and `count` at most its size.
Eigenpairs largest_eigenpairs(MatrixView matrix, Index count, Workers& workers);

}  // namespace uncrease::detail
