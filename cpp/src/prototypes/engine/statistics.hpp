// The statistics of a pass over rows, as sums that can be merged across blocks.
#pragma once

#include "prototypes/engine/coupling.hpp"

namespace uncrease::detail {

/// The number of columns of each matrix in the statistics, or 0 if it is not needed.
struct Wanted {
  Index sums;
  Index observed;
  Index worst_rows = 0;
};

Statistics no_statistics(Index count, Wanted wanted);
bool have_same_shapes(const Statistics& a, const Statistics& b);

Statistics sum_by_winner(const Rows& rows, const Winners& winners, Index count, Wanted wanted);

/// Lists the pairs of prototypes that are the two nearest of some row of nonzero weight.
IndexMatrix links_of(const Rows& rows, const Neighbors& found, Index count);

/// Sums the neighbourhood-weighted steps. Writes each row's winner to `labels` unless null.
Statistics sum_by_share(const Rows& rows, MatrixView prototypes, const Metric& metric,
                        const Rule& rule, Wanted wanted, Indices* labels);

}  // namespace uncrease::detail
