#include "numeric/jacobi_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

struct Rotation {
  double* a;
  double* b;
  Doubles cosine;
  Doubles sine;
};

// Computes the rotation, with the identity in lanes that need none. Returns whether any lane does.
UNCREASE_INLINE bool plan_rotation(Rotation& rotation, Index length, double tolerance) {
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
  if (below(allowed, excess) == 0) return false;
  const Doubles half_gap = (bb - aa) * 0.5;
  const Doubles adjacent = greater(half_gap, -half_gap) + root(half_gap * half_gap + ab * ab);
  const Doubles inverse = 1.0 / root(adjacent * adjacent + ab * ab);
  rotation.cosine = allowed < excess ? adjacent * inverse : splat(1.0);
  rotation.sine = allowed < excess ? (half_gap < zero ? -ab : ab) * inverse : zero;
  return true;
}

UNCREASE_INLINE void rotate(const Rotation& rotation, Index width) {
  const Rotation r = rotation;
  for (Index c = 0; c < width; ++c) {
    const Doubles a = load(r.a + c * kDoubles);
    const Doubles b = load(r.b + c * kDoubles);
    store(r.a + c * kDoubles, r.cosine * a - r.sine * b);
    store(r.b + c * kDoubles, r.sine * a + r.cosine * b);
  }
}

// Pairs rows round-robin. The pairs of a round are disjoint, so their square roots can pipeline.
bool sweep(double* work, Index rows, Index length, Index width, Index first_round,
           Index last_round) {
  const double tolerance = static_cast<double>(length + 2) * 0x1p-52;
  const Index rounds = rows - 1 + rows % 2;
  const Index pairs = (rounds + 1) / 2;
  constexpr Index kPipelinedPairs = 8;  // rotations planned before any is applied
  Rotation planned[kPipelinedPairs];
  bool rotated = false;
  for (Index round = first_round; round < last_round; ++round) {
    for (Index pair = rows % 2; pair < pairs;) {
      Index count = 0;
      for (; pair < pairs && count < kPipelinedPairs; ++pair) {
        const Index up = round + pair - (round + pair >= rounds ? rounds : 0);
        const Index down = pair == 0 ? rounds : round - pair + (round < pair ? rounds : 0);
        planned[count].a = work + lesser(up, down) * width * kDoubles;
        planned[count].b = work + greater(up, down) * width * kDoubles;
        if (plan_rotation(planned[count], length, tolerance)) ++count;
      }
      for (Index i = 0; i < count; ++i) rotate(planned[i], width);
      rotated = rotated || count > 0;
    }
  }
  return rotated;
}

}  // namespace

const JacobiKernels JacobiKernels::UNCREASE_LEVEL = {kDoubles, detail::sweep};

}  // namespace uncrease::detail
