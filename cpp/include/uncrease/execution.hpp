// How a call runs. Nothing here changes a bit of any result.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "uncrease/matrix.hpp"

namespace uncrease {

/// The last argument of every call that may take long.
struct Execution {
  /// 0 means the cores that the process may use, capped by OMP_NUM_THREADS.
  Index n_threads = 0;
  /// One of simd_levels(). Empty means UNCREASE_SIMD if that is set, else the widest level.
  std::string simd;
  /// Called on the calling thread, about 20 times a second, with the current stage and the share
  /// of it that is done. Throw from it to cancel: the exception leaves the call unchanged.
  std::function<void(const std::string& stage, double fraction)> progress;
};

/// The SIMD levels that this build and this CPU support, narrowest first.
std::vector<std::string> simd_levels();

}  // namespace uncrease
