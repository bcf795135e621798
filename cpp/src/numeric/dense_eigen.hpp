// All eigenpairs of a small symmetric matrix.
#pragma once

#include "numeric/portable.hpp"
#include "numeric/workers.hpp"

namespace uncrease::detail {

/// The `count` algebraically largest pairs. The matrix must be exactly symmetric.
Eigenpairs dense_eigenpairs(MatrixView matrix, Index count, Workers& workers);

}  // namespace uncrease::detail
