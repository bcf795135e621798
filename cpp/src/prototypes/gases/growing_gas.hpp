#pragma once

#include "uncrease/neural_gas.hpp"

namespace uncrease::detail {

/// Requires that the state from which a growing gas continues fits its nodes and edges.
void check_growing_model(const GrowingModel& model);

}  // namespace uncrease::detail
