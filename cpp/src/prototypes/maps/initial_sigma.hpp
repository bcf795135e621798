// The widest neighbourhood, and the online rate, that leave a start's order intact.
#pragma once

#include <array>

#include "prototypes/engine/schedule.hpp"
#include "spaces/rows.hpp"
#include "uncrease/lattice.hpp"

namespace uncrease::detail {

/// Each rung has twice the variance of the next. An ordered start gains nothing from more than the
/// second, and would spend its epochs on spreading out again.
inline constexpr std::array kSigmas{2.1, 1.5, 1.05, 0.75, 0.5};

struct InitialSchedule {
  double sigma = 0;
  double rate = kFirstRate;
};

/// Sigma is half the long side if there is no order to keep, and else a rung of the ladder.
InitialSchedule initial_schedule(MatrixView encoded, const Grid& grid, const Rows& sample,
                                 const Vector& unseen);

}  // namespace uncrease::detail
