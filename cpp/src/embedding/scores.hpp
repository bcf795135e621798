// Scores how typical new rows are, by comparing their neighbourhoods with the nodes' own.
#pragma once

#include "numeric/workers.hpp"
#include "search/neighbors.hpp"
#include "uncrease/graph.hpp"

namespace uncrease::detail {

/// Each node's distance to its k-th neighbour, or 0 if it has none.
Vector radii_of(const Graph& graph, Index k, Workers& workers);

/// Minus the distance to a row's k-th nearest node, over those nodes' mean radius.
Vector scores(const Neighbors& hops, const Vector& radii);

}  // namespace uncrease::detail
