#include "embedding/layout/force_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kSlice = ForceKernels::kSlice;
// This many axes are summed in registers at once. Pictures have no more.
constexpr Index kAxes = 3;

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

// Sums factor(term, 1 + squared length) * difference(term, axis) over the terms, for each axis.
template <class Difference, class Factor, class Write>
UNCREASE_INLINE void sum_forces(Index terms, Index dims, const Difference& difference,
                                const Factor& factor, const Write& write) {
  for (Index from = 0; from < dims; from += kAxes) {
    const Index axes = lesser(kAxes, dims - from);
    Doubles sums[kAxes] = {};
    for (Index term = 0; term < terms; ++term) {
      Doubles denominator = splat(1.0);
      for (Index c = 0; c < dims; ++c) denominator += difference(term, c) * difference(term, c);
      const Doubles strength = factor(term, denominator);
      for (Index c = 0; c < axes; ++c) sums[c] += strength * difference(term, from + c);
    }
    for (Index c = 0; c < axes; ++c) write(from + c, sums[c]);
  }
}

void repel(const double* own, const double* const* others, Index samples, Index stride, Index dims,
           Index count, double push, double* forces) {
  with_dims(dims, [&](Index d) UNCREASE_INLINE_LAMBDA {
    for (Index row = 0; row < count; row += kDoubles) {
      sum_forces(
          samples, d,
          [&](Index s, Index c) {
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

template <class Value>
UNCREASE_INLINE Doubles gather(const Value& value) {
#if UNCREASE_LANE_BYTES == 64
  return Doubles{value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)};
#elif UNCREASE_LANE_BYTES == 32
  return Doubles{value(0), value(1), value(2), value(3)};
#elif UNCREASE_LANE_BYTES == 16
  return Doubles{value(0), value(1)};
#else
  return value(0);
#endif
}

void attract(const double* positions, Index dims, Index first, const Node* targets,
             const double* weights, Index degree, double* forces) {
  with_dims(dims, [&](Index d) UNCREASE_INLINE_LAMBDA {
    for (Index row = 0; row < kSlice; row += kDoubles) {
      sum_forces(
          degree, d,
          [&](Index edge, Index c) UNCREASE_INLINE_LAMBDA {
            const Node* ends = targets + edge * kSlice + row;
            return gather([&](Index i) { return positions[ends[i] * d + c]; }) -
                   gather([&](Index i) { return positions[(first + row + i) * d + c]; });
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
