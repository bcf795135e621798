// Validation of a fitted Landmark-Isomap.
#pragma once

#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// Checks a model, which may come from a file or from the caller's own code.
void check_model(const IsomapModel& model, bool needs_graph);

}  // namespace uncrease::detail
