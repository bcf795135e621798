#include "numeric/jacobi_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kPipelined = 16;  // rotations planned before any is applied

struct Rotation {
  double* a;
  double* b;
  Doubles half_gap;
  Doubles ab;
  Doubles excess;  // positive in the lanes that need a rotation
  Doubles cosine;
  Doubles sine;
};

// Measures the two rows, and returns whether any lane needs a rotation.
UNCREASE_INLINE bool measure(Rotation& rotation, Index length, double tolerance) {
  Doubles aa = {};
  Doubles bb = {};
  Doubles ab = {};
  for (Index c = 0; c < length; ++c) {
    const Doubles a = load(rotation.a + c * kDoubles);
    const Doubles b = load(rotation.b + c * kDoubles);
    aa += a * a;
    bb += b * b;
    ab += a * b;
  }
  const Doubles zero = {};
  // Skip rows that are zero up to rounding, which would otherwise keep shrinking.
  const Doubles excess = lesser(aa, bb) > splat(0x1p-200) ? ab * ab : zero;
  const Doubles allowed = tolerance * tolerance * (aa * bb);
  rotation.half_gap = (bb - aa) * 0.5;
  rotation.ab = ab;
  rotation.excess = allowed < excess ? excess : zero;
  return below(allowed, excess) != 0;
}

// Applies rotations of disjoint rows, with the identity in lanes that need none. Each step is taken
// for all of them before the next, so that their square roots and divisions pipeline.
UNCREASE_INLINE void rotate(Rotation* rotations, Index count, Index width) {
  const Doubles zero = {};
  Doubles adjacent[kPipelined];
  Doubles hypotenuse[kPipelined];
  for (Index i = 0; i < count; ++i) {
    const Rotation& r = rotations[i];
    adjacent[i] = greater(r.half_gap, -r.half_gap) + root(r.half_gap * r.half_gap + r.ab * r.ab);
  }
  for (Index i = 0; i < count; ++i)
    hypotenuse[i] = root(adjacent[i] * adjacent[i] + rotations[i].ab * rotations[i].ab);
  for (Index i = 0; i < count; ++i) {
    Rotation& r = rotations[i];
    const Doubles inverse = 1.0 / hypotenuse[i];
    r.cosine = zero < r.excess ? adjacent[i] * inverse : splat(1.0);
    r.sine = zero < r.excess ? (r.half_gap < zero ? -r.ab : r.ab) * inverse : zero;
  }
  for (Index i = 0; i < count; ++i) {
    const Rotation r = rotations[i];
    for (Index c = 0; c < width; ++c) {
      const Doubles a = load(r.a + c * kDoubles);
      const Doubles b = load(r.b + c * kDoubles);
      store(r.a + c * kDoubles, r.cosine * a - r.sine * b);
      store(r.b + c * kDoubles, r.sine * a + r.cosine * b);
    }
  }
}

// Pairs rows round-robin, so that the pairs of a round are disjoint.
unsigned sweep(double* work, unsigned groups, Index rows, Index length, Index width,
               Index first_round, Index last_round) {
  const double tolerance = static_cast<double>(length + 2) * 0x1p-52;
  const Index rounds = rows - 1 + rows % 2;
  const Index pairs = (rounds + 1) / 2;
  Rotation planned[kPipelined];
  unsigned rotated = 0;
  for (Index round = first_round; round < last_round; ++round) {
    Index count = 0;
    for (Index pair = rows % 2; pair < pairs; ++pair) {
      const Index up = round + pair - (round + pair >= rounds ? rounds : 0);
      const Index down = pair == 0 ? rounds : round - pair + (round < pair ? rounds : 0);
      for (unsigned left = groups; left != 0; left &= left - 1) {
        const Index group = lowest_bit(left);
        planned[count].a = work + (group * rows + lesser(up, down)) * width * kDoubles;
        planned[count].b = work + (group * rows + greater(up, down)) * width * kDoubles;
        const unsigned needed = measure(planned[count], length, tolerance) ? 1U : 0U;
        rotated |= needed << group;
        count += needed;
        if (count < kPipelined) continue;
        rotate(planned, count, width);
        count = 0;
      }
    }
    rotate(planned, count, width);
  }
  return rotated;
}

}  // namespace

const JacobiKernels JacobiKernels::UNCREASE_LEVEL = {kDoubles, detail::sweep};

}  // namespace uncrease::detail
