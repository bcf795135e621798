#include "numeric/simd.hpp"

#include <algorithm>
#include <cstdlib>

#include "numeric/checks.hpp"
#include "uncrease/execution.hpp"

namespace uncrease {

std::vector<std::string> simd_levels() {
  std::vector<std::string> levels{"scalar"};
#if UNCREASE_HAS_VECTORS
  levels.emplace_back("baseline");
#endif
#if UNCREASE_HAS_X86_LEVELS
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return levels;
  levels.emplace_back("avx2");
  if (UNCREASE_EMULATE_AVX512 != 0 ||
      (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))) {
    levels.emplace_back("avx512");
  }
#endif
  return levels;
}

detail::SimdLevel detail::choose_simd_level(const std::string& requested) {
  const char* forced = requested.empty() ? std::getenv("UNCREASE_SIMD") : requested.c_str();
  const std::vector<std::string> levels = simd_levels();
  const std::string name = forced != nullptr && *forced != '\0' ? forced : levels.back();
  const auto found = std::find(levels.begin(), levels.end(), name);
  if (found == levels.end()) {
    std::string choices;
    for (const std::string& level : levels) choices += " " + level;
    refuse("SIMD level '", name, "' is not available here; set UNCREASE_SIMD to one of:", choices);
  }
  return static_cast<SimdLevel>(found - levels.begin());
}

}  // namespace uncrease
