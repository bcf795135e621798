// Spreads rounded columns over their resolution, so that whole numbers do not become clusters.
#pragma once

#include <optional>

#include "numeric/workers.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

/// Returns the rows with their rounded columns spread out, or nothing if there are none.
std::optional<Matrix> without_rounding(SampleView X, const Space& space, Index k, Workers& workers);

}  // namespace uncrease::detail
