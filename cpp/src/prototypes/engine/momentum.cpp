#include "prototypes/engine/momentum.hpp"

#include "numeric/arrays.hpp"

namespace uncrease::detail {

// The share of the last step that is expected again. At 0.9 maps begin to swing and twist.
constexpr double kMomentum = 0.8;

Statistics Momentum::step(EpochState& state, const Stage& stage, bool look_ahead) {
  const Rows& rows = stage.rows();
  // The first step only corrects the start, so it says nothing about the next.
  const bool looks = look_ahead && ++steps_ > 2 && sums_by_winner(state, rows.metric());
  if (looks) {
    const Vector& now = state.frames.values;
    for (Index i = 0; i < size_of(now); ++i)
      previous_.values[i] = now[i] + kMomentum * (now[i] - previous_.values[i]);
    std::swap(state.frames, previous_);
  }
  Statistics statistics = stage.gather_statistics(state);
  if (looks) std::swap(state.frames, previous_);
  if (look_ahead) previous_ = state.frames;
  advance(state, statistics, rows.workers);
  return statistics;
}

}  // namespace uncrease::detail
