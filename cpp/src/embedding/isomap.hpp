// Landmark-Isomap for the library's own callers.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// Enough to span the tangent space, and to be connected with high probability.
Index default_neighbors(Index n, Index d);

/// The five steps. The model lacks its copy of the training points.
IsomapModel landmark_isomap(MatrixView X, const IsomapOptions& options, Workers& workers);

}  // namespace uncrease::detail
