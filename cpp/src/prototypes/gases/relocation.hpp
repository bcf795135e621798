// Relocates the least useful prototypes to regions of high error (breathing k-means: Fritzke 2020).
//
// Small steps cannot move a prototype across the empty space between clusters. So each round adds a
// few where the error is highest, and removes as many where that costs least. Only epoch statistics
// are used, so it also works on remote rows.
#pragma once

#include "prototypes/engine/coupled.hpp"

namespace uncrease::detail {

/// Up to this lambda the runner-up's weight is under 1%, so the loss is nearly that of k-means.
inline constexpr double kMaxRelocationLambda = 0.2;

/// Improves on the learner's prototypes, or on `given` if there are any and they are better.
Matrix relocate(const CoupledLearner& learner, const Matrix& given);

}  // namespace uncrease::detail
