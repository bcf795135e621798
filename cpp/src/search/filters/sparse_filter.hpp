// The filter for sparse rows. Bounds on a distance cost only the cells that a row stores, and exact
// distances decide among the points that they leave, so the bits are those of brute force.
#pragma once

#include "search/brute_force.hpp"

namespace uncrease::detail {

/// Calls keep(point) for each allowed point that may be among a query's k nearest. `lows` holds a
/// lower bound on the reduced distance to each point, and high_of(point) gives an upper bound.
template <class HighOf, class Allows, class Keep>
void for_candidates(Index query, const Vector& lows, const HighOf& high_of, BestK& scratch,
                    const Allows& allows, const Keep& keep) {
  offer_points(scratch, query, 0, size_of(lows), [&](Node point) { return lows[point]; }, allows);
  double limit = 0;
  scratch.drain([&](Neighbor likely) { limit = std::max(limit, high_of(likely.index)); });
  for (Node point = 0; point < size_of(lows); ++point) {
    if (lows[point] <= limit && allows(query, point)) keep(point);
  }
}

/// The k nearest dense points of complete sparse rows, by Euclidean distance plus `offsets`.
Neighbors nearest_of_sparse(MatrixView points, const Rows& rows, Index k, const Vector& offsets);

}  // namespace uncrease::detail
