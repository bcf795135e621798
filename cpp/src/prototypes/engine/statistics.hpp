// What a pass over rows finds, in a form that adds up.
#pragma once

#include "prototypes/engine/coupling.hpp"

namespace uncrease::detail {

/// The columns of each part of the statistics, or 0 if it is not wanted.
struct Wanted {
  Index sums;
  Index observed;
  Index worst_rows = 0;
};

Statistics no_statistics(Index count, Wanted wanted);
bool have_same_shapes(const Statistics& a, const Statistics& b);

Statistics sum_by_winner(const Rows& rows, const Winners& winners, Index count, Wanted wanted);

/// Also writes each row's winner to `labels`, if there are any.
Statistics sum_by_share(const Rows& rows, MatrixView encoded, const Metric& metric,
                        const Rule& rule, Wanted wanted, Indices* labels);

}  // namespace uncrease::detail
