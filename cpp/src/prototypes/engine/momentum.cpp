#include "prototypes/engine/momentum.hpp"

#include "numeric/arrays.hpp"

namespace uncrease::detail {

Statistics Momentum::step(EpochState& state, const Stage& stage, double share) {
  const Rows& rows = stage.rows();
  // The first step only corrects the start, so it says nothing about the next.
  const bool looks = ++steps_ > 2 && share > 0 && sums_by_winner(state, rows.metric());
  if (looks) {
    const Vector& now = state.encoded.values;
    for (Index i = 0; i < size_of(now); ++i)
      previous_.values[i] = now[i] + share * (now[i] - previous_.values[i]);
    std::swap(state.encoded, previous_);
  }
  Statistics statistics = stage.gather_statistics(state);
  if (looks) std::swap(state.encoded, previous_);
  previous_ = state.encoded;
  advance(state, statistics, rows.workers);
  return statistics;
}

void Momentum::keep(const Indices& kept, MatrixView now) {
  Matrix previous = copy_of(now);
  for (Index i = 0; i < now.rows; ++i) {
    if (kept[i] < previous_.rows) std::copy_n(previous_.row(kept[i]), now.cols, previous.row(i));
  }
  previous_ = std::move(previous);
}

}  // namespace uncrease::detail
