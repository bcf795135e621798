// User-supplied neighbour lists: compressed sparse rows, in any order, and maybe asymmetric.
#pragma once

#include <optional>
#include <utility>

#include "numeric/workers.hpp"
#include "search/neighbors.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// Checks lists of distances among their own rows.
void check_supplied(const char* name, const Graph& lists);

/// The median number of other rows in these checked lists.
Index usual_length(const Graph& lists);

/// The k nearest others in each checked list. A short list is padded with its own row, at the
/// distance of its last entry. An empty one takes the greatest distance of all.
Neighbors padded_lists(const Graph& lists, Index k);

/// The k nearest other rows that each row lists, with their distances.
Neighbors nearest_others_in_lists(const char* name, const Graph& lists, Index k);

/// Ties each component to the first by one long edge, as nothing says how far apart they are.
Graph tied_together(Graph graph, Workers& workers);

/// Links each row to the others that it lists, or to the k nearest of them. Also gives the median
/// number of others that a row is linked to by its own list.
std::pair<Graph, Index> union_of_lists(const char* name, const Graph& lists,
                                       std::optional<Index> k);

void check_connected(const char* name, const Graph& graph, Workers& workers);

/// Returns each new row's k nearest listed points. A short list is padded with its nearest. `nodes`
/// maps each training row to the index to return.
Neighbors nearest_in_lists(const char* name, const Graph& lists, const Indices& nodes, double scale,
                           Index k);

}  // namespace uncrease::detail
