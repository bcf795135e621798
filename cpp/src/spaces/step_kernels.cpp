#include "spaces/step_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kVectors = kPanel / kDoubles;

// Updates `Count` vectors of prototypes together, so that they share each load of the sample.
template <int Count, bool Missing>
UNCREASE_INLINE void pull_vectors(const double* sample, Index dims, double* const* columns,
                                  const double* const* rates) {
  double* column[Count];
  Doubles rate[Count];
  UNCREASE_UNROLL
  for (int v = 0; v < Count; ++v) {
    column[v] = columns[v];
    rate[v] = load(rates[v]);
  }
  for (Index f = 0; f < dims; ++f) {
    if (Missing && !(sample[f] < kInfinity)) continue;
    const Doubles x = splat(sample[f]);
    UNCREASE_UNROLL
    for (int v = 0; v < Count; ++v) {
      const Doubles w = load(column[v] + f * kPanel);
      store(column[v] + f * kPanel, w + rate[v] * (x - w));
    }
  }
}

template <bool Missing>
void pull(const double* sample, const double* rates, Index count, Index dims, double* panels) {
  double* columns[kVectors + 4];
  const double* moving[kVectors + 4];
  Index waiting = 0;
  for (Index first = 0; first < count; first += kPanel, panels += kPanel * dims) {
    UNCREASE_UNROLL
    for (Index lane = 0; lane < kPanel; lane += kDoubles) {
      columns[waiting] = panels + lane;
      moving[waiting] = rates + first + lane;
      waiting += below(Doubles{}, load(rates + first + lane)) != 0 ? 1 : 0;
    }
    for (; waiting >= 4; waiting -= 4) {
      pull_vectors<4, Missing>(sample, dims, columns + waiting - 4, moving + waiting - 4);
    }
  }
  if (waiting == 3) pull_vectors<3, Missing>(sample, dims, columns, moving);
  if (waiting == 2) pull_vectors<2, Missing>(sample, dims, columns, moving);
  if (waiting == 1) pull_vectors<1, Missing>(sample, dims, columns, moving);
}

// Calls step(f, lanes) for whole vectors of features, and then for single ones.
template <class Step>
UNCREASE_INLINE void over_features(Index dims, Step step) {
  Index f = 0;
  for (; f + kDoubles <= dims; f += kDoubles) step(f, Doubles{});
  for (; f < dims; ++f) step(f, 0.0);
}

void add_weighted(const double* encoded_point, double weight, Index dims, double* sum) {
  over_features(dims, [=](Index f, auto zero) {
    using Lanes = decltype(zero);
    store(sum + f, load_as<Lanes>(sum + f) + weight * load_as<Lanes>(encoded_point + f));
  });
}

void add_floats(const float* __restrict row, double weight, Index dims, double* __restrict sum) {
  for (Index f = 0; f < dims; ++f) sum[f] += weight * double{row[f]};
}

void add_observed(const double* encoded_point, double weight, Index dims, double* sum,
                  double* observed) {
  over_features(dims, [=](Index f, auto zero) {
    using Lanes = decltype(zero);
    const auto x = load_as<Lanes>(encoded_point + f);
    store(sum + f, load_as<Lanes>(sum + f) + weight * (x < kInfinity ? x : zero));
    store(observed + f, load_as<Lanes>(observed + f) + (x < kInfinity ? weight - zero : zero));
  });
}

Index least(const double* rdists, Index count) {
  constexpr Index kWays = 4;
  Doubles low[kWays];
  for (Doubles& way : low) way = splat(kInfinity);
  for (Index at = 0; at < count; at += kWays * kDoubles) {
    UNCREASE_UNROLL
    for (Index v = 0; v < kWays; ++v) low[v] = lesser(load(rdists + at + v * kDoubles), low[v]);
  }
  double lanes[kDoubles];
  store(lanes, lesser(lesser(low[0], low[1]), lesser(low[2], low[3])));
  double best = lanes[0];
  for (const double lane : lanes) best = lesser(best, lane);
  for (Index first = 0;; first += kPanel) {
    unsigned above = 0;
    UNCREASE_UNROLL
    for (Index at = 0; at < kPanel; at += kDoubles) {
      above |= below(splat(best), load(rdists + first + at)) << at;
    }
    if (above != ~0U) return first + lowest_bit(~above);
  }
}

}  // namespace

const StepKernels StepKernels::UNCREASE_LEVEL = {detail::pull<false>,  detail::pull<true>,
                                                 detail::add_weighted, detail::add_floats,
                                                 detail::add_observed, detail::least};

}  // namespace uncrease::detail
