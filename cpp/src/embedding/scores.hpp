// Scores how typical new rows are, by comparing their neighbourhoods with the nodes' own.
#pragma once

#include "numeric/workers.hpp"
#include "search/neighbors.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// Each node's radius, or 0 if it has no neighbour.
Vector radii_of(const Graph& graph, Index k, Workers& workers);

/// Minus a row's radius, over the mean radius of its nearest nodes.
Vector scores(const Neighbors& hops, const Vector& radii);

}  // namespace uncrease::detail
