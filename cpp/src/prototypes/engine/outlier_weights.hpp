// Lower weights for lone far rows, which would dominate a squared energy.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

/// Lowers each far row's weight until it costs the limit, unless it is in a cluster.
void bound(Rows& rows, const Fringe& fringe);

}  // namespace uncrease::detail
