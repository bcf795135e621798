// The connected neighbour graph of a point set.
#pragma once

#include "search/index.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// Requires 1 <= k < rows. `name` is the parameter's name in error messages.
void check_neighbor_count(const char* name, Index k, Index rows);

/// Builds the connected k-nearest-neighbour graph, with weights in the index's scaled units.
Graph neighbor_graph(const SearchIndex& points, Index k, Workers& workers);

/// Builds the graph of exact or approximate neighbour lists, adding bridges to connect it.
Graph connected(const SearchIndex& points, const Neighbors& chosen, bool exact, Workers& workers);

}  // namespace uncrease::detail
