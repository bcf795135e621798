// The edges that make a neighbour graph connected.
#pragma once

#include "spaces/point_set.hpp"

namespace uncrease::detail {

/// The minimum spanning tree over the components of the chosen neighbours.
std::vector<Link> find_bridges(PointSet& points, const Neighbors& chosen);

}  // namespace uncrease::detail
