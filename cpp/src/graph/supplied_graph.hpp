// Neighbour lists that the caller brings: compressed sparse rows, in any order, one way or both.
#pragma once

#include <optional>
#include <utility>

#include "numeric/workers.hpp"
#include "search/neighbors.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// Links each row to the others that it lists, or to the k nearest of them. Also gives the median
/// number of others that a row is linked to by its own list.
std::pair<Graph, Index> union_of_lists(const char* name, const Graph& lists,
                                       std::optional<Index> k);

void check_connected(const char* name, const Graph& graph, Workers& workers);

/// Each new row's k nearest listed points. A short list is filled up with its first. `nodes` has
/// the number to give for each training row.
Neighbors nearest_in_lists(const char* name, const Graph& lists, const Indices& nodes, double scale,
                           Index k);

}  // namespace uncrease::detail
