// The internal entry point of Landmark-Isomap.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// Fits a model for data of intrinsic dimension `dims`, without storing the training rows.
IsomapModel landmark_isomap(SampleView X, const IsomapOptions& options, Index dims,
                            Workers& workers);

}  // namespace uncrease::detail
