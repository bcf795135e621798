#include "numeric/simd.hpp"

#include <algorithm>
#include <cstdlib>

#include "numeric/checks.hpp"
#include "numeric/cpu.hpp"
#include "uncrease/execution.hpp"

namespace uncrease {

std::vector<std::string> simd_levels() {
  std::vector<std::string> levels{"scalar"};
#if UNCREASE_HAS_VECTORS
  levels.emplace_back("baseline");
#endif
  const detail::CpuFeatures cpu = detail::cpu_features();
  if (cpu.avx2) levels.emplace_back("avx2");
  if (UNCREASE_EMULATE_AVX512 != 0 ? cpu.avx2 : cpu.avx512) levels.emplace_back("avx512");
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
