// Turns neighbour lists into a connected, undirected graph.
#pragma once

#include "search/index.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// Requires 1 <= k < rows. `name` is the parameter's name in error messages.
void check_neighbor_count(const char* name, Index k, Index rows);

/// Refuses a row whose neighbour at this reduced distance shares no observed column with it.
void check_related(double rdist, Index row);

/// Builds the graph of exact or approximate lists and their bridges, in the index's scaled units.
Graph connected(const SearchIndex& points, const Neighbors& chosen, bool exact, bool close_rings,
                Workers& workers);

}  // namespace uncrease::detail
