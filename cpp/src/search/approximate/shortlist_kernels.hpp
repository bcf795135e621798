// The inner loop of Shortlists.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct ShortlistKernels {
  /// A list has a multiple of this many entries.
  static constexpr Index kUnit = 8;

  /// An entry is a positive double whose low 32 bits name a row. The list ascends, and list[-1] is
  /// zero. Inserts an entry and drops the last. If the row is listed, its lesser entry stays.
  void (*insert)(double* list, Index length, double entry);

  static const ShortlistKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
