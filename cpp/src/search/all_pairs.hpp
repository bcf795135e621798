// Exact keys for all pairs of rows, in tiles: for data whose distances nearly all tie, such as
// one-hot rows, where neither a tree nor an estimate rules anything out.
#pragma once

#include "numeric/workers.hpp"
#include "search/neighbors.hpp"
#include "spaces/distance_kernels.hpp"

namespace uncrease::detail {

Neighbors nearest_of_all_pairs(MatrixView points, Index k, const DistanceKernels::Norm& norm,
                               Workers& workers);

/// How many blocks a block meets, from itself onwards round the ring, so that each pair of blocks
/// meets once and all blocks have like shares.
inline Index ring_partners(Index block, Index blocks) {
  return (blocks + (2 * block < blocks ? 2 : 1)) / 2;
}

}  // namespace uncrease::detail
