// The internal entry point of Landmark-Isomap.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// Fits a model for data of intrinsic dimension `dims`, without storing the training rows.
IsomapModel landmark_isomap(SampleView X, const IsomapOptions& options, Index dims,
                            Workers& workers);

/// Fits a model that holds its rows. Fewer groups of near duplicates than this are not merged.
IsomapModel fit_with_rows(SampleView X, const IsomapOptions& options, Index least_groups,
                          Workers& workers);

}  // namespace uncrease::detail
