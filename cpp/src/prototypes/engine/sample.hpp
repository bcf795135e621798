// Bounded samples of the rows, on which starts and clusters are decided.
#pragma once

#include "prototypes/engine/population.hpp"

namespace uncrease::detail {

/// One row from each of equally long stretches. Fixed strides could fall in step with the data.
Rows spread_sample(const Population& population, Index most);

struct Distinct {
  Rows rows;
  Vector masses;  ///< of each row with its copies, where the mean row has 1
  Index drawn;    ///< rows, copies included
};

Distinct distinct_sample(const Population& population, Index most);

}  // namespace uncrease::detail
