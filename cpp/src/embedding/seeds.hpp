// Internal entry points for computing and comparing seeds. X must be finite and not empty.
#pragma once

#include <utility>

#include "numeric/workers.hpp"
#include "uncrease/seeds.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

struct Seed {
  std::vector<Matrix> charts;
  Vector lengths;           ///< the ranges of the axes that the charts are made from
  bool along_data = false;  ///< whether those are geodesic lengths that cross no bridge
};

/// Computes the charts from Isomap in `space` if `intrinsic`, and otherwise from plain PCA.
Seed seed_charts(MatrixView X, const std::vector<Chart>& charts, bool intrinsic, Workers& workers,
                 const Space& space = {});

/// Compares PCA with Isomap in `space`, and returns the outcome and the chosen seed.
std::pair<Race, Seed> run_race(MatrixView X, const Chart& chart, Workers& workers,
                               const Space& space = {});

}  // namespace uncrease::detail
