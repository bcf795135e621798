// Column means and standard deviations over the observed cells. Zeros are counted in bulk, so
// sparse input costs only its stored cells and gives the same bits as dense input.
#pragma once

#include "spaces/rows.hpp"

namespace uncrease::detail {

void check_columns_observed(const Rows& rows);
/// Returns the weighted column means of the encoded points. Needs a flat metric.
Vector encoded_means(const Rows& rows);

}  // namespace uncrease::detail
