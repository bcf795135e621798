// The functions of uncrease/epoch.hpp for internal callers, whose rows are already validated.
#pragma once

#include "prototypes/engine/statistics.hpp"

namespace uncrease::detail {

EpochState state_of(Matrix encoded, const Coupling& coupling, const Rows& rows);

/// Whether the statistics sum the rows that each prototype won, and not the weighted steps to rows.
bool sums_by_winner(const EpochState& state, const Metric& metric);

/// Requires finite sums, and the shapes that this state produces.
void check_statistics(const EpochState& state, const Statistics& statistics, const Metric& metric);

/// Accumulates the search's rows. Writes each row's best-matching unit to `labels` unless null.
Statistics gather_statistics(const EpochState& state, const WinnerSearch& search, Indices* labels);

/// A total row weight per prototype, and also per column if the rows had missing values.
struct Masses {
  Vector whole;
  Matrix observed;

  [[nodiscard]] double at(Index k, Index column) const {
    return observed.values.empty() ? whole[k] : observed(k, column);
  }
};

inline bool fits_by_column(const Matrix& observed, const Matrix& prototypes) {
  return observed.values.empty() ||
         (observed.rows == prototypes.rows && observed.cols == prototypes.cols);
}

/// Returns each prototype's neighbourhood-weighted sum of the row weights.
Masses masses_of(const EpochState& state, const Statistics& statistics, Workers& workers);

/// Moves each prototype towards its weighted mean, except in columns with no observed value.
void advance(EpochState& state, const Statistics& statistics, Workers& workers);

}  // namespace uncrease::detail
