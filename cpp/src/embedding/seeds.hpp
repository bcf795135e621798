// The seeds and their race, for the library's own callers. X is finite and not empty.
#pragma once

#include <utility>

#include "numeric/workers.hpp"
#include "uncrease/seeds.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

struct Seed {
  std::vector<Matrix> charts;
  Vector lengths;           ///< of the axes behind the charts
  bool along_data = false;  ///< whether those are lengths along the data, with no bridge in them
};

/// Only the intrinsic seed measures in `space`.
Seed seed_charts(MatrixView X, const std::vector<Chart>& charts, bool intrinsic, Workers& workers,
                 const Space& space = {});

/// The outcome and the winner.
std::pair<Race, Seed> run_race(MatrixView X, const Chart& chart, Workers& workers);

}  // namespace uncrease::detail
