// Elementary functions, random numbers and eigensolvers with the same bits on every machine.
// The bindings export them, so that the tests can hold each to its twin in the reference.
#pragma once

#include <cstdint>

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

/// The first `count` draws of one stream of the counter-based generator.
Vector random_uniform(std::uint64_t seed, std::uint64_t stream, Index count);
Vector random_normal(std::uint64_t seed, std::uint64_t stream, Index count);
/// `count` distinct integers below `population`, in random order.
Indices random_sample(std::uint64_t seed, std::uint64_t stream, Index population, Index count);

struct Eigenpairs {
  Vector values;   ///< descending
  Matrix vectors;  ///< one unit eigenvector per row
};

/// The `count` algebraically largest eigenpairs of a symmetric matrix.
Eigenpairs top_eigenpairs(MatrixView matrix, Index count, const Execution& execution = {});

}  // namespace uncrease
