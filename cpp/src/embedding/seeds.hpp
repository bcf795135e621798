// The seeds and their race, for the library's own callers. X is finite and not empty.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/seeds.hpp"

namespace uncrease::detail {

std::vector<Matrix> seed_charts(MatrixView X, const std::vector<Chart>& charts, bool intrinsic,
                                Workers& workers);

Race run_race(MatrixView X, const Chart& chart, Workers& workers);

}  // namespace uncrease::detail
