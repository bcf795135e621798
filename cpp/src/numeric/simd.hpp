// Run-time choice of the instruction set. Every level gives the same results.
//
// A file named *_kernels.cpp is compiled once per level. Its header declares a table of function
// pointers with one static member per level, and Workers::kernels() picks among them.
#pragma once

#include <cstdint>
#include <string>

namespace uncrease::detail {

enum class SimdLevel : std::uint8_t { scalar, baseline, avx2, avx512 };

/// The level that Execution::simd names.
SimdLevel choose_simd_level(const std::string& requested);

template <class Kernels>
const Kernels& kernels_at([[maybe_unused]] SimdLevel level) {
#if UNCREASE_HAS_X86_LEVELS
  if (level == SimdLevel::avx512) return Kernels::avx512;
  if (level == SimdLevel::avx2) return Kernels::avx2;
#endif
#if UNCREASE_HAS_VECTORS
  if (level == SimdLevel::baseline) return Kernels::baseline;
#endif
  return Kernels::scalar;
}

}  // namespace uncrease::detail
