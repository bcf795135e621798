// From a graph to coordinates: the landmarks, their geodesics, MDS and the extension.
#pragma once

#include "embedding/nodes.hpp"
#include "uncrease/isomap.hpp"

namespace uncrease::detail {

/// Embeds a graph of the nodes, which is given in both its forms. The landmarks are among the
/// candidates, and the distortion is that of the first `dims` axes.
IsomapModel embed(const Nodes& nodes, Graph graph, const CompactGraph& compact,
                  const Indices& candidates, const IsomapOptions& options, Index dims,
                  Workers& workers);

}  // namespace uncrease::detail
