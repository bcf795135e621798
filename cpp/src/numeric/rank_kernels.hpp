// Ranks a short list of integers without branches. Counts are exact, so no bit changes.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

/// The arrays have room for whole panels.
struct RankKernels {
  /// For each value, how many of the `count` values are smaller.
  void (*count_smaller)(const std::int32_t* values, Index count, std::int32_t* smaller);

  static const RankKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
