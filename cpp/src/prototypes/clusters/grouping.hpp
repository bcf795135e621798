// A cluster or a label for each prototype.
#pragma once

#include "spaces/rows.hpp"

namespace uncrease::detail {

/// `frames` are those of the prototypes, on the scale of the rows.
Indices find_clusters(MatrixView prototypes, MatrixView encoded, const Rows& rows,
                      std::optional<Index> wanted);

}  // namespace uncrease::detail
