// Which instructions the x86-64 CPU has, and the system lets a program use.
//
// __builtin_cpu_supports would need the compiler's own runtime, which clang-cl does not link.
#pragma once

namespace uncrease::detail {

struct CpuFeatures {
  bool avx2;    ///< with fused multiply-adds
  bool avx512;  ///< its parts F, DQ and BW
  bool vnni;
};

/// All are false on another kind of CPU.
CpuFeatures cpu_features();

}  // namespace uncrease::detail
