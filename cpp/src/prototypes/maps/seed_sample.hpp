// The rows that a map's seed is taken on, and their stand-in without gaps and of bounded width.
#pragma once

#include "spaces/rows.hpp"

namespace uncrease::detail {

/// One row from each of equally long stretches. Fixed strides could fall in step with the data.
Rows spread_sample(const Rows& rows);

/// Points of the sample's manifold, or else Euclidean rows that lie about as its own do.
Matrix stand_in(const Rows& sample, const Vector& means);

}  // namespace uncrease::detail
