// Turns greedy joins into a tree whose every cut gives clusters of a useful size.
//
// Most joins add a crumb to a larger group. A crumb is too small to be a cluster, or is a small
// part that nothing sets apart. The other joins are the real splits, and what lies below them are
// the leaves. The real splits are put in order, with those of the chosen cut first. Votes then
// settle that cut's borders, and give each crumb to a leaf.
#pragma once

#include "clusters/agglomeration.hpp"
#include "clusters/cuts.hpp"

namespace uncrease::detail {

/// Builds the tree over the graph's members. Without a count, the threshold chooses the cut. If
/// there are too few real splits for the count, fewer sides are taken for crumbs.
ClusterTree graph_tree(const WeightedGraph& graph, double smallest, bool may_shrink,
                       double threshold, std::optional<Index> n_clusters, Workers& workers);

}  // namespace uncrease::detail
