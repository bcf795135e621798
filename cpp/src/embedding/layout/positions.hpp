// Takes the nodes of a graph from their start to their final positions.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/neighbor_embedding.hpp"

namespace uncrease::detail {

constexpr Index kIterations = 500;  // with 300, classes more often stay in several pieces

// The position of each node of the start's graph, and the iterations that ran.
std::pair<Matrix, Index> positions_of(const IsomapModel& start, Index k,
                                      const NeighborOptions& options, Workers& workers);

}  // namespace uncrease::detail
