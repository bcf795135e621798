// Moving prototypes from where they do little to where the error is high.
//
// Steps along the way cannot carry a prototype across the gap between two clusters. So a few are
// added in the worst cells, and as many dropped where they are missed least (breathing k-means:
// Fritzke, 2020). All of it rests on the epoch's statistics, so it runs wherever the rows are.
#pragma once

#include "prototypes/engine/coupled.hpp"

namespace uncrease::detail {

/// A lambda at which the runner-up learns under 1%, so that the loss is that of k-means.
inline constexpr double kNarrow = 0.2;

/// Improves on the best of the starts, in at most one round per three epochs of training.
Matrix relocate(const CoupledLearner& learner, const std::vector<Matrix>& starts);

}  // namespace uncrease::detail
