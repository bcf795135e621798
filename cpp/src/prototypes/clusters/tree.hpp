// The tree of clusters over a model's prototypes, and its cuts.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/clusters.hpp"

namespace uncrease::detail {

/// The prototypes are encoded, on the scale of the rows.
ClusterTree build_tree(MatrixView prototypes, const Rows& rows, Linkage linkage);

}  // namespace uncrease::detail
