#include "embedding/layout/force_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kSlice = ForceKernels::kSlice;
constexpr Index kTerms = ForceKernels::kTerms;

// Sums factor(term, 1 + squared length) * difference(term, axis) over the terms, for each axis.
// The few axes of a picture are summed in registers.
template <Index Dims, class Difference, class Factor, class Write>
UNCREASE_INLINE void sum_in_registers(Index terms, const Difference& difference,
                                      const Factor& factor, const Write& write) {
  Doubles sums[Dims] = {};
  for (Index term = 0; term < terms; ++term) {
    Doubles denominator = splat(1.0);
    Doubles steps[Dims];
    UNCREASE_UNROLL
    for (Index c = 0; c < Dims; ++c) {
      steps[c] = difference(term, c);
      denominator += steps[c] * steps[c];
    }
    const Doubles strength = factor(term, denominator);
    for (Index c = 0; c < Dims; ++c) sums[c] += strength * steps[c];
  }
  for (Index c = 0; c < Dims; ++c) write(c, sums[c]);
}

// Adds `Terms` terms to sums in memory. Their squared lengths are independent, and so pipeline.
template <Index Terms, class Difference, class Factor>
UNCREASE_INLINE void add_terms(Index first, Index dims, const Difference& difference,
                               const Factor& factor, Doubles* sums) {
  Doubles* kept = sums + dims;
  Doubles strengths[Terms];
  for (Doubles& denominator : strengths) denominator = splat(1.0);
  for (Index c = 0; c < dims; ++c) {
    Doubles steps[Terms];
    UNCREASE_UNROLL
    for (Index t = 0; t < Terms; ++t) steps[t] = difference(first + t, c);
    UNCREASE_UNROLL
    for (Index t = 0; t < Terms; ++t) {
      kept[c * Terms + t] = steps[t];
      strengths[t] += steps[t] * steps[t];
    }
  }
  for (Index t = 0; t < Terms; ++t) strengths[t] = factor(first + t, strengths[t]);
  for (Index c = 0; c < dims; ++c) {
    UNCREASE_UNROLL
    for (Index t = 0; t < Terms; ++t) sums[c] += strengths[t] * kept[c * Terms + t];
  }
}

template <class Difference, class Factor, class Write>
UNCREASE_INLINE void sum_forces(Index terms, Index dims, double* scratch,
                                const Difference& difference, const Factor& factor,
                                const Write& write) {
  if (dims == 2) {
    sum_in_registers<2>(terms, difference, factor, write);
  } else if (dims == 3) {
    sum_in_registers<3>(terms, difference, factor, write);
  } else {
    auto* sums = reinterpret_cast<Doubles*>(scratch);
    for (Index c = 0; c < dims; ++c) sums[c] = Doubles{};
    Index term = 0;
    for (; term + kTerms <= terms; term += kTerms)
      add_terms<kTerms>(term, dims, difference, factor, sums);
    for (; term < terms; ++term) add_terms<1>(term, dims, difference, factor, sums);
    for (Index c = 0; c < dims; ++c) write(c, sums[c]);
  }
}

// Runs body(dims), with a constant for the usual numbers of axes, so that their loops unroll.
template <class Body>
UNCREASE_INLINE void with_dims(Index dims, const Body& body) {
  if (dims == 2) {
    body(2);
  } else if (dims == 3) {
    body(3);
  } else {
    body(dims);
  }
}

void repel(const double* own, const double* const* others, Index samples, Index stride, Index dims,
           Index count, double push, double* scratch, double* forces) {
  with_dims(dims, [&](Index d) UNCREASE_INLINE_LAMBDA {
    for (Index row = 0; row < count; row += kDoubles) {
      sum_forces(
          samples, d, scratch,
          [&](Index s, Index c) UNCREASE_INLINE_LAMBDA {
            // Many axes make more streams than the processor follows by itself.
            if (d > 3) prefetch(others[s] + c * stride + row + 2 * kSlice);
            return load(own + c * stride + row) - load(others[s] + c * stride + row);
          },
          [&](Index, Doubles denominator) { return push / (denominator * denominator); },
          [&](Index c, Doubles sum) {
            double lanes[kDoubles];
            store(lanes, sum);
            for (Index i = 0; i < kDoubles; ++i) forces[(row + i) * d + c] = lanes[i];
          });
    }
  });
}

// The coordinates at axis[node(lane) * dims].
template <class NodeAt>
UNCREASE_INLINE Doubles gather(const double* axis, Index dims, const NodeAt& node) {
  const auto at = [&](Index lane) UNCREASE_INLINE_LAMBDA { return axis[node(lane) * dims]; };
#if UNCREASE_LANE_BYTES == 64
  return Doubles{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
#elif UNCREASE_LANE_BYTES == 32
  return Doubles{at(0), at(1), at(2), at(3)};
#elif UNCREASE_LANE_BYTES == 16
  return Doubles{at(0), at(1)};
#else
  return at(0);
#endif
}

void attract(const double* positions, Index dims, Index first, const Node* targets,
             const double* weights, Index degree, double* scratch, double* forces) {
  with_dims(dims, [&](Index d) UNCREASE_INLINE_LAMBDA {
    for (Index row = 0; row < kSlice; row += kDoubles) {
      sum_forces(
          degree, d, scratch,
          [&](Index edge, Index c) UNCREASE_INLINE_LAMBDA {
            const Node* ends = targets + edge * kSlice + row;
            return gather(positions + c, d,
                          [&](Index i) UNCREASE_INLINE_LAMBDA { return ends[i]; }) -
                   gather(positions + c, d,
                          [&](Index i) UNCREASE_INLINE_LAMBDA { return first + row + i; });
          },
          [&](Index edge, Doubles denominator) {
            return load(weights + edge * kSlice + row) / denominator;
          },
          [&](Index c, Doubles sum) { store(forces + c * kSlice + row, sum); });
    }
  });
}

}  // namespace

const ForceKernels ForceKernels::UNCREASE_LEVEL = {detail::repel, detail::attract};

}  // namespace uncrease::detail
