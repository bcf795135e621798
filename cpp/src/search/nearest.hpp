// Each row's nearest points among a small set, such as the prototypes, without building an index.
#pragma once

#include "search/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// The points are encoded and complete. `offsets` is empty, or is added to each point's reduced
/// distances; it needs k = 1.
Neighbors nearest_of(MatrixView points, const Rows& rows, Index k, const Vector& offsets = {});

/// Gives the encoded points [first, last), in the scratch space if they need converting.
using ReadPoints = std::function<MatrixView(Index first, Index last, Vector& scratch)>;

/// The same for a few rows among `count` points. It reads those in pieces, and so needs no memory
/// in proportion to them, as an index would.
Neighbors nearest_among_many(Index count, const ReadPoints& read, const Rows& few, Index k);

/// Copies the result into the public type, with reduced distances in place of the distances.
Nearest as_nearest(const Neighbors& found);
/// Each query's nearest point, and the reduced distance to it.
Indices labels_of(const Neighbors& found);
Vector least_rdists(const Neighbors& found);

}  // namespace uncrease::detail
