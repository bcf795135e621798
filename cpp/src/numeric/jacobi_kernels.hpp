// One-sided Jacobi rotations. Each lane holds its own matrix, so the width changes no result.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct JacobiKernels {
  Index lanes;
  /// Runs rounds [first_round, last_round) of a sweep, which has rows - 1 + rows % 2 rounds. The
  /// layout is work[((group * rows + row) * width + column) * lanes + lane], and inner products
  /// cover the first `length` columns. It works on the groups whose bits are set, and returns the
  /// bits of those in which anything was rotated.
  unsigned (*sweep)(double* work, unsigned groups, Index rows, Index length, Index width,
                    Index first_round, Index last_round);

  static const JacobiKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
