// One-sided Jacobi rotations, with one matrix per lane.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct JacobiKernels {
  Index lanes;
  /// Some rounds of a sweep, which has rows - 1 + rows % 2, over matrices stored as work[(row *
  /// width + column) * lanes + lane]. Inner products cover the first `length` columns. Returns
  /// whether anything was rotated.
  bool (*sweep)(double* work, Index rows, Index length, Index width, Index first_round,
                Index last_round);

  static const JacobiKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
