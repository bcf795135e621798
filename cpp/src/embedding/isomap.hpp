// Landmark-Isomap for the library's own callers.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// Fits a graph for data of `dims` dimensions. The model lacks its copy of the training rows.
IsomapModel landmark_isomap(SampleView X, const IsomapOptions& options, Index dims,
                            Workers& workers);

}  // namespace uncrease::detail
