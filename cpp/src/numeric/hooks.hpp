// Internal functions with argument checks added. The bindings export them for the tests.
#pragma once

#include "numeric/dense_eigen.hpp"
#include "uncrease/execution.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease {

/// Element by element, within 3 ulp. The logarithms need arguments inside their domain, and sine
/// and cosine arguments up to 1e6 in magnitude.
Vector portable_exp(const Vector& x);
Vector portable_log(const Vector& x);
Vector portable_log1p(const Vector& x);
Vector portable_sin(const Vector& x);
Vector portable_cos(const Vector& x);
Vector portable_atan2(const Vector& y, const Vector& x);

/// The `count` algebraically largest eigenpairs of a symmetric matrix.
Eigenpairs top_eigenpairs(MatrixView matrix, Index count, const Execution& execution = {});

}  // namespace uncrease
