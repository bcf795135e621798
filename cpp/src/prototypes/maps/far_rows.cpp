#include "prototypes/maps/far_rows.hpp"

#include "numeric/checks.hpp"
#include "numeric/sums.hpp"
#include "spaces/nearest_frames.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kCentres = 8;  // tried; with a tenth of them far, one is central
// Three times the radius that holds nine rows in ten: five standard deviations on a line, and more
// in more dimensions. Keys are squares.
constexpr double kFarther = 9;
constexpr Index kCompanions =
    4;  // in the sample; a group with fewer is under a thousandth of the rows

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

void Fringe::bound(Rows& rows) const {
  const Vector keys = bulk.keys(rows);
  Indices far;
  for (Index r = 0; r < rows.size(); ++r) {
    if (keys[r] > bulk.limit) far.push_back(r);
  }
  std::optional<Neighbors> companions;
  if (others.rows >= kCompanions) companions = nearest_of(others, rows.subset(far), kCompanions);
  Vector factors;
  for (Index i = 0; i < size_of(far); ++i) {
    if (companions && companions->at(i, kCompanions - 1).key <= bulk.limit) continue;
    factors.resize(rows.size(), 1);
    factors[far[i]] = bulk.limit / keys[far[i]];
  }
  if (!factors.empty()) rows.reweigh(std::move(factors));
}

Fringe fringe_of(Bulk bulk, const Rows& sample) {
  const Vector keys = bulk.keys(sample);
  Indices far;
  for (Index r = 0; r < sample.size(); ++r) {
    if (keys[r] > bulk.limit && sample.gaps(r) == 0) far.push_back(r);
  }
  return {std::move(bulk), sample.take(far)};
}

}  // namespace uncrease::detail
