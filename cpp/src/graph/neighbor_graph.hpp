// The connected neighbour graph of a point set.
#pragma once

#include "search/index.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// `name` is the caller's word for k.
void check_neighbor_count(const char* name, Index k, Index rows);

/// Weights are in the set's scaled lengths.
Graph neighbor_graph(const SearchIndex& points, Index k, Workers& workers);

/// The graph of any lists, exact or not, with the bridges that it needs.
Graph connected(const SearchIndex& points, const Neighbors& chosen, bool exact, Workers& workers);

}  // namespace uncrease::detail
