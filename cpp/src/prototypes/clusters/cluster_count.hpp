// Chooses the number of clusters, by adding up the evidence for each split from the tree's root.
//
// Three things speak for a cut. The border of each split may run along a density valley, or be a
// bottleneck that hardly an edge crosses. And there may be a jump, if the next split would be much
// less separated than these. Valleys and bottlenecks show many clusters of like separation, and a
// jump shows a few that touch, or that differ in density. docs/clusters.md lists the data on which
// the constants were chosen.
#pragma once

#include "prototypes/clusters/linkage.hpp"

namespace uncrease::detail {

/// Replays the joins on the borders, which come from this many rows.
Index choose_count(Borders borders, const std::vector<Join>& joins, Index rows);

}  // namespace uncrease::detail
