// Turns each loop's cocycle into a phase for every patch, and then for every node.
#pragma once

#include "shape/persistence.hpp"
#include "shape/skeleton.hpp"

namespace uncrease::detail::shape {

/// Moves each node's phase from its patch's towards those of the linked patches that it nears.
Matrix node_phases(MatrixView coordinates, const Patches& patches, const Skeleton& skeleton,
                   const std::vector<Loop>& loops, Workers& workers);

}  // namespace uncrease::detail::shape
