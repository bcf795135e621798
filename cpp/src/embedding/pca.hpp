// Principal component analysis.
#pragma once

#include "numeric/workers.hpp"

namespace uncrease::detail {

/// Subtracts the column means. A constant column becomes exactly zero.
Matrix centred(MatrixView X);

/// The rows' coordinates on the first `count` principal axes, signed as in MDS. An axis that the
/// data lacks is a zero column.
Matrix principal_components(MatrixView X, Index count, Workers& workers);

}  // namespace uncrease::detail
