#include "prototypes/maps/inliers.hpp"

#include "numeric/arrays.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kCentres = 8;  // tried; with a tenth of them far, one is central
// Three times the radius that holds nine rows in ten: five standard deviations on a line, and more
// in more dimensions. Keys are squares.
constexpr double kFarther = 9;

}  // namespace

Vector Inliers::rdists(const Rows& rows) const { return least_rdists(nearest_of(centre, rows, 1)); }

Inliers find_inliers(const Rows& rows, MatrixView encoded) {
  Inliers best{{}, kInf};
  for (Index i = 0; i < kCentres; ++i) {
    Inliers inliers{take_rows(encoded, {(2 * i + 1) * encoded.rows / (2 * kCentres)}), kInf};
    const double radius = at_rank(inliers.rdists(rows), 9 * rows.size() / 10);
    if (radius > 0) inliers.limit = kFarther * radius;
    if (i == 0 || inliers.limit < best.limit) best = std::move(inliers);
  }
  return best;
}

Fringe outliers_of(Inliers inliers, const Rows& sample) {
  const Vector rdists = inliers.rdists(sample);
  Indices far;
  for (Index r = 0; r < sample.size(); ++r) {
    if (rdists[r] > inliers.limit && sample.missing(r) == 0) far.push_back(r);
  }
  return {std::move(inliers.centre), inliers.limit, sample.take(far)};
}

}  // namespace uncrease::detail
