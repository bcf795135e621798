// Finds the shape of the data, and gives each row its coordinates on that shape.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/shape.hpp"

namespace uncrease::detail {

Shape find_shape(const NeighborGraph& X, const ShapeOptions& options, Workers& workers);

}  // namespace uncrease::detail
