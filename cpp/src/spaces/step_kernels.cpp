#include "spaces/step_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kVectors = kPanel / kDoubles;

void pull(const double* __restrict sample, const double* __restrict rates, Index count, Index dims,
          double* __restrict panels) {
  for (Index first = 0; first < count; first += kPanel, panels += kPanel * dims) {
    unsigned moving = 0;
    UNCREASE_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      moving |= (below(Doubles{}, load(rates + first + v * kDoubles)) != 0 ? 1U : 0U) << v;
    }
    for (; moving != 0; moving &= moving - 1) {
      const Index lane = lowest_bit(moving) * kDoubles;
      const Doubles rate = load(rates + first + lane);
      double* w = panels + lane;
      UNCREASE_UNROLL_FOUR
      for (Index f = 0; f < dims; ++f) {
        const Doubles before = load(w + f * kPanel);
        store(w + f * kPanel, before + rate * (sample[f] - before));
      }
    }
  }
}

Index least(const double* keys, Index count) {
  constexpr Index kWays = 4;
  Doubles low[kWays];
  for (Doubles& way : low) way = splat(kInfinity);
  for (Index at = 0; at < count; at += kWays * kDoubles) {
    UNCREASE_UNROLL
    for (Index v = 0; v < kWays; ++v) low[v] = lesser(load(keys + at + v * kDoubles), low[v]);
  }
  double lanes[kDoubles];
  store(lanes, lesser(lesser(low[0], low[1]), lesser(low[2], low[3])));
  double best = lanes[0];
  for (const double lane : lanes) best = lesser(best, lane);
  for (Index first = 0;; first += kPanel) {
    unsigned above = 0;
    UNCREASE_UNROLL
    for (Index at = 0; at < kPanel; at += kDoubles) {
      above |= below(splat(best), load(keys + first + at)) << at;
    }
    if (above != ~0U) return first + lowest_bit(~above);
  }
}

// A comparison of vectors gives -1 already, and one of scalars gives 1.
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

const StepKernels StepKernels::UNCREASE_LEVEL = {detail::pull, detail::least,
                                                 detail::count_smaller};

}  // namespace uncrease::detail
