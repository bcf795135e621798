// The further bridges that keep a ring of clusters closed.
//
// A spanning tree cannot hold a ring. So two components are also joined unless a third is nearer to
// both than they are to each other, which gives their relative neighbourhood graph. Joining more
// pairs than that flattens rings and folds.
//
// The components are those of each row's first few neighbours. Longer lists join most clusters of a
// ring by themselves, and would leave just its widest gap open.
#pragma once

#include "search/index.hpp"

namespace uncrease::detail {

/// A gap that is this many times as wide as any that is crossed already is the opening of an arc.
/// Of n random spacings on a ring, the widest exceeds 2.5 times the next with chance 3.3 / n^1.5.
inline constexpr double kChanceGap = 2.5;

/// The bridges between near components that neither the lists nor the tree join.
std::vector<Link> ring_bridges(const SearchIndex& points, const Neighbors& chosen,
                               const std::vector<Link>& tree, Workers& workers);

}  // namespace uncrease::detail
