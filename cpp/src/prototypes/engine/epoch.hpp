// The epoch's functions on checked rows, for the library's own callers.
#pragma once

#include "prototypes/engine/statistics.hpp"

namespace uncrease::detail {

EpochState state_of(Matrix encoded, const Coupling& coupling, const Rows& rows);

/// Requires the shapes that this state gives, and finite sums.
void check_statistics(const EpochState& state, const Statistics& statistics, const Metric& metric);

/// The statistics of the search's rows. Each row's winner goes to `labels`, if there are any.
Statistics gather_statistics(const EpochState& state, const WinnerSearch& search, Indices* labels);

/// Per prototype, a weight of rows; and the same by column, if those rows had gaps.
struct Masses {
  Vector whole;
  Matrix observed;

  [[nodiscard]] double at(Index k, Index column) const {
    return observed.values.empty() ? whole[k] : observed(k, column);
  }
};

inline bool fits_by_column(const Matrix& observed, const Matrix& encoded) {
  return observed.values.empty() ||
         (observed.rows == encoded.rows && observed.cols == encoded.cols);
}

/// Each prototype's share in the weight of the rows.
Masses masses_of(const EpochState& state, const Statistics& statistics, Workers& workers);

/// Moves each prototype towards its weighted mean. A column that it saw nothing of stays.
void advance(EpochState& state, const Statistics& statistics, Workers& workers);

}  // namespace uncrease::detail
