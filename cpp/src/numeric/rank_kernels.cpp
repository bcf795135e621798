#include "numeric/rank_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

// Returns -1 for true. Vector comparisons already do, but scalar ones give 1.
template <class Truth>
UNCREASE_INLINE Ints all_ones_if(Truth truth) {
  if constexpr (sizeof(Truth) == 1) {
    return truth ? -1 : 0;
  } else {
    return truth;
  }
}

void count_smaller(const std::int32_t* values, Index count, std::int32_t* smaller) {
  constexpr Index kWays = kFloats > 4 ? kPanel / kFloats : 4;
  for (Index first = 0; first < count; first += kWays * kFloats) {
    Ints own[kWays];
    Ints counts[kWays] = {};
    for (Index v = 0; v < kWays; ++v) own[v] = load_as<Ints>(values + first + v * kFloats);
    for (Index j = 0; j < count; ++j) {
      UNCREASE_UNROLL
      for (Index v = 0; v < kWays; ++v) counts[v] -= all_ones_if(own[v] > values[j]);
    }
    for (Index v = 0; v < kWays; ++v) store(smaller + first + v * kFloats, counts[v]);
  }
}

}  // namespace

const RankKernels RankKernels::UNCREASE_LEVEL = {detail::count_smaller};

}  // namespace uncrease::detail
