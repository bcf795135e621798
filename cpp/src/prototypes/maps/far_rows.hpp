// Rows far outside the bulk of the data, which must steer neither a seed nor a squared energy.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

struct Bulk {
  Matrix centre;  ///< one frame
  double limit;   ///< the key past which a row is far

  [[nodiscard]] Vector keys(const Rows& rows) const;
};

/// Centred on the best of a few of these frames.
Bulk bulk_of(const Rows& rows, MatrixView frames);

Fringe fringe_of(Bulk bulk, const Rows& sample);

}  // namespace uncrease::detail
