// Each column's mean and spread, over its observed cells. Zeros are taken together, so a sparse
// matrix costs only its stored cells, and has the dense bits.
#pragma once

#include "spaces/rows.hpp"

namespace uncrease::detail {

void check_columns_observed(const Rows& rows);
/// For a flat metric.
Vector encoded_means(const Rows& rows);

}  // namespace uncrease::detail
