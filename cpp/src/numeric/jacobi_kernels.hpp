// One-sided Jacobi rotations. Each lane holds its own matrix, so the width changes no result.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct JacobiKernels {
  Index lanes;
  /// Runs rounds [first_round, last_round) of a sweep, which has rows - 1 + rows % 2 rounds. The
  /// layout is work[(row * width + column) * lanes + lane], and inner products cover the first
  /// `length` columns. Returns whether anything was rotated.
  bool (*sweep)(double* work, Index rows, Index length, Index width, Index first_round,
                Index last_round);

  static const JacobiKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
