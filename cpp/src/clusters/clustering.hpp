// Clusters all the rows of a neighbour graph.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/clusters.hpp"

namespace uncrease::detail {

ClusteringModel cluster_graph(const NeighborGraph& X, const ClusteringOptions& options,
                              Workers& workers);

}  // namespace uncrease::detail
