// Farthest-point landmarks.
#pragma once

#include "spaces/point_set.hpp"

namespace uncrease::detail {

Indices choose_landmarks(const PointSet& points, Index count, Workers& workers);

}  // namespace uncrease::detail
