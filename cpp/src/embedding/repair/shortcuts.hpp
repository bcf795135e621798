// Proposes graphs without shortcut edges, which join one layer of a fold to the next.
#pragma once

#include "embedding/nodes.hpp"
#include "embedding/repair/density.hpp"

namespace uncrease::detail::repair {

/// Up to two subgraphs, each with under half the whole graph's residual variance in `dims` axes.
std::vector<Graph> propose_cuts(const Nodes& nodes, const Density& density, Index dims,
                                Workers& workers);

}  // namespace uncrease::detail::repair
