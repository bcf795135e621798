// The epoch's functions on checked rows, for the library's own callers.
#pragma once

#include "prototypes/engine/statistics.hpp"

namespace uncrease::detail {

EpochState state_of(Matrix frames, const Coupling& coupling, const Rows& rows);

/// The statistics of the search's rows. Each row's winner goes to `labels`, if there are any.
Statistics survey(const EpochState& state, const WinnerSearch& search, Indices* labels);

/// Per prototype, its share in the weight of the rows.
Vector masses_of(const EpochState& state, const Statistics& statistics, Workers& workers);

/// Moves each prototype towards its weighted mean. A column that it saw nothing of stays.
void advance(EpochState& state, const Statistics& statistics, Workers& workers);

}  // namespace uncrease::detail
