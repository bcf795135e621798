// Relocation in a stream, where earlier rows are known only as masses on their prototypes.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

/// Moves prototypes onto the worst rows, while that gains more than a merger costs. Lists them.
Indices relocate_in_stream(EpochState& state, const Rows& chunk);

}  // namespace uncrease::detail
