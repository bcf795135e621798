// The edges that make a neighbour graph connected.
#pragma once

#include "graph/components.hpp"
#include "search/index.hpp"

namespace uncrease::detail {

Components components_of(const Neighbors& chosen);

/// The minimum spanning tree over the components of the chosen neighbours.
std::vector<Link> find_bridges(const SearchIndex& points, const Neighbors& chosen,
                               Components components, Workers& workers);

}  // namespace uncrease::detail
