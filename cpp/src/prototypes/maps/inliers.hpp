// Rows far outside the bulk of the data, which must steer neither a seed nor a squared energy.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

struct Inliers {
  Matrix centre;  ///< one frame
  double limit;   ///< the key past which a row is far

  [[nodiscard]] Vector rdists(const Rows& rows) const;
};

/// Centred on the best of a few of these frames.
Inliers find_inliers(const Rows& rows, MatrixView encoded);

Fringe outliers_of(Inliers inliers, const Rows& sample);

}  // namespace uncrease::detail
