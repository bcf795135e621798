// The edges that make a neighbour graph connected.
#pragma once

#include "search/index.hpp"

namespace uncrease::detail {

/// The minimum spanning tree over the components of the chosen neighbours.
std::vector<Link> find_bridges(const SearchIndex& points, const Neighbors& chosen,
                               Workers& workers);

}  // namespace uncrease::detail
