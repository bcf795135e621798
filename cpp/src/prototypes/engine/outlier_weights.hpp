// Down-weights isolated outliers, which would otherwise dominate a squared loss.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

/// Multiplies each outlier's weight by limit / rdist, unless it is in a cluster of outliers.
void downweight_outliers(Rows& rows, const OutlierRule& outlier_rule);

}  // namespace uncrease::detail
