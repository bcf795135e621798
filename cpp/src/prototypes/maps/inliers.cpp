#include "prototypes/maps/inliers.hpp"

#include "numeric/arrays.hpp"
#include "search/nearest.hpp"
#include "spaces/outliers.hpp"

namespace uncrease::detail {
namespace {

// If at most a tenth of the rows are outliers, one of this many is almost surely central.
constexpr Index kCentres = 8;

}  // namespace

Vector Inliers::rdists(const Rows& rows) const { return least_rdists(nearest_of(centre, rows, 1)); }

Inliers find_inliers(const Rows& rows, MatrixView encoded) {
  Inliers best{{}, kInf};
  for (Index i = 0; i < kCentres; ++i) {
    Inliers inliers{take_rows(encoded, {(2 * i + 1) * encoded.rows / (2 * kCentres)}), kInf};
    const double limit = squared_outlier_limit(inliers.rdists(rows));
    if (limit > 0) inliers.limit = limit;
    if (i == 0 || inliers.limit < best.limit) best = std::move(inliers);
  }
  return best;
}

OutlierRule outliers_of(Inliers inliers, const Rows& sample) {
  const Vector rdists = inliers.rdists(sample);
  Indices outliers;
  for (Index r = 0; r < sample.size(); ++r) {
    if (rdists[r] > inliers.limit && sample.missing(r) == 0) outliers.push_back(r);
  }
  return {std::move(inliers.centre), inliers.limit, sample.take(outliers)};
}

}  // namespace uncrease::detail
