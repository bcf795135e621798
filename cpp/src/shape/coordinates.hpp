// A few Euclidean coordinates for every node, whatever the metric, from its distances to pivots.
//
// This is landmark MDS. On Euclidean rows it projects on the principal axes of the pivots, which
// also removes most of the noise of wide rows.
#pragma once

#include "embedding/nodes.hpp"
#include "shape/surroundings.hpp"

namespace uncrease::detail::shape {

/// At least two columns, in units that make the pivots about 1 apart.
Matrix flat_coordinates(const Nodes& nodes, const Surroundings& around, Workers& workers);

}  // namespace uncrease::detail::shape
