// Samples of limited size, used to initialise models and to find clusters.
#pragma once

#include "prototypes/engine/population.hpp"

namespace uncrease::detail {

/// Draws one random row per equal interval. A fixed stride could alias with periodic data.
Rows spread_sample(const Population& population, Index most);

struct Distinct {
  Rows rows;
  Vector masses;  ///< each row's weight with its duplicates, relative to the mean row weight
  Index drawn;    ///< the sample size, including duplicates
};

Distinct distinct_sample(const Population& population, Index most);

}  // namespace uncrease::detail
