// Relocation in a stream, where earlier rows are known only by their total weight per prototype.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

/// Moves prototypes to the worst-fitted rows while the gain outweighs a merge, and lists them.
Indices relocate_in_stream(EpochState& state, const Rows& chunk);

}  // namespace uncrease::detail
