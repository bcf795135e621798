// Fills missing values from each row's prototype, so that such rows do not connect clusters.
#pragma once

#include "spaces/rows.hpp"
#include "uncrease/neighbor_graph.hpp"

namespace uncrease::detail {

/// Returns a graph of complete rows that has not been searched. It may borrow the given ones. The
/// prototypes are encoded.
NeighborGraph filled_rows(const Rows& rows, MatrixView prototypes, const Indices& winners);

}  // namespace uncrease::detail
