// The tree of clusters over a model's prototypes, each of which brings its rows.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/clusters.hpp"

namespace uncrease::detail {

/// The prototypes are encoded, on the scale of the rows.
ClusterTree build_tree(MatrixView prototypes, const Rows& rows, Linkage linkage);

}  // namespace uncrease::detail
