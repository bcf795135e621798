// Each row's nearest among complete frames, by the fastest search that the metric allows.
#pragma once

#include "search/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// `offsets`, if there are any, are added to the keys. They need k = 1.
Neighbors nearest_of(MatrixView encoded, const Rows& rows, Index k, const Vector& offsets = {});

/// The same for complete sparse rows with Euclidean keys.
Neighbors nearest_of_sparse(MatrixView encoded, const Rows& rows, Index k, const Vector& offsets);

/// The indices, with the keys in place of the distances.
Nearest as_nearest(const Neighbors& found);
Indices labels_of(const Neighbors& found);
Vector least_rdists(const Neighbors& found);

}  // namespace uncrease::detail
