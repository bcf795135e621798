// Chooses the largest initial sigma and online learning rate that preserve a start's order.
#pragma once

#include <array>

#include "prototypes/engine/schedule.hpp"
#include "spaces/rows.hpp"
#include "uncrease/lattice.hpp"

namespace uncrease::detail {

/// The candidate sigmas, each with twice the variance of the next. The first is only a test: above
/// the second, an ordered start gains nothing and spends its epochs spreading out again.
inline constexpr std::array kSigmas{2.1, 1.5, 1.05, 0.75, 0.5};

struct InitialSchedule {
  double sigma = 0;
  double rate = kFirstRate;
};

/// Picks one of the candidate sigmas, or half the long side if the start is unordered.
InitialSchedule initial_schedule(MatrixView prototypes, const Grid& grid, const Rows& sample,
                                 const Vector& fallback);

}  // namespace uncrease::detail
