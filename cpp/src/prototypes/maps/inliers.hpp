// The ball that holds all rows but the outliers, which must not distort a map's seed or its energy.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

struct Inliers {
  Matrix centre;  ///< one encoded point
  double limit;   ///< the reduced distance beyond which a row is an outlier

  [[nodiscard]] Vector rdists(const Rows& rows) const;
};

/// Tries a few of the encoded points as the centre, and takes the smallest ball.
Inliers find_inliers(const Rows& rows, MatrixView encoded);

OutlierRule outliers_of(Inliers inliers, const Rows& sample);

}  // namespace uncrease::detail
