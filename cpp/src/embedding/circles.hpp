// Finds the planes in which the data forms circles. Here each row of a matrix is one axis.
#pragma once

#include <utility>

#include "numeric/workers.hpp"

namespace uncrease::detail {

/// Axes 0 and 1, unless another pair is clearly a better circle, as on a long tube.
std::pair<Index, Index> roundest_pair(MatrixView axes);

/// Returns 2 * count rows: two axes for the plane of each circle of a torus.
Matrix separate_circles(MatrixView axes, Index count, Workers& workers);

}  // namespace uncrease::detail
