// Embeds a graph: chooses landmarks, finds their geodesics, runs MDS and extends it to all rows.
#pragma once

#include "embedding/nodes.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// `graph` and `compact` are the same graph of the nodes. Landmarks are chosen among the
/// candidates, and the distortion is measured on the first `dims` axes.
IsomapModel embed(const Nodes& nodes, Graph graph, const CompactGraph& compact,
                  const Indices& candidates, const IsomapOptions& options, Index dims,
                  Workers& workers);

}  // namespace uncrease::detail
