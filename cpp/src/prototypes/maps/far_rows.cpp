#include "prototypes/maps/far_rows.hpp"

#include "numeric/arrays.hpp"
#include "spaces/nearest_frames.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kCentres = 8;  // tried; with a tenth of them far, one is central
// Three times the radius that holds nine rows in ten: five standard deviations on a line, and more
// in more dimensions. Keys are squares.
constexpr double kFarther = 9;

}  // namespace

Vector Bulk::keys(const Rows& rows) const { return least_keys(nearest_of(centre, rows, 1)); }

Bulk bulk_of(const Rows& rows, MatrixView frames) {
  Bulk best{{}, kFar};
  for (Index i = 0; i < kCentres; ++i) {
    Bulk bulk{take_rows(frames, {(2 * i + 1) * frames.rows / (2 * kCentres)}), kFar};
    const double radius = at_rank(bulk.keys(rows), 9 * rows.size() / 10);
    if (radius > 0) bulk.limit = kFarther * radius;
    if (i == 0 || bulk.limit < best.limit) best = std::move(bulk);
  }
  return best;
}

Fringe fringe_of(Bulk bulk, const Rows& sample) {
  const Vector keys = bulk.keys(sample);
  Indices far;
  for (Index r = 0; r < sample.size(); ++r) {
    if (keys[r] > bulk.limit && sample.gaps(r) == 0) far.push_back(r);
  }
  return {std::move(bulk.centre), bulk.limit, sample.take(far)};
}

}  // namespace uncrease::detail
