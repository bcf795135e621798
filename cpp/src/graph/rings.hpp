// The further bridges that keep a ring of clusters closed.
//
// A spanning tree cannot hold a ring. So two components are also joined unless a third is nearer to
// both than they are to each other, which gives their relative neighbourhood graph. Joining more
// pairs than that flattens rings and folds.
#pragma once

#include "search/index.hpp"

namespace uncrease::detail {

/// The bridges that the spanning tree of these components lacks.
std::vector<Link> ring_bridges(const SearchIndex& points, const std::vector<Node>& labels,
                               const std::vector<Link>& tree, Workers& workers);

}  // namespace uncrease::detail
