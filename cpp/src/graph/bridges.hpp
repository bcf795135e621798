// The edges that make a neighbour graph connected.
#pragma once

#include "graph/components.hpp"
#include "search/index.hpp"

namespace uncrease::detail {

/// The components of each row's first k neighbours.
Components components_of(const Neighbors& chosen, Index k);

/// The minimum spanning tree over the components of the chosen neighbours. If those are not
/// `exact`, the tree is approximate too, since finding the shortest bridges may take quadratic
/// time.
std::vector<Link> find_bridges(const SearchIndex& points, const Neighbors& chosen, bool exact,
                               Workers& workers);

}  // namespace uncrease::detail
