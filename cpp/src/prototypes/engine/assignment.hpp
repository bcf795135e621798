// Rows against fixed prototypes.
#pragma once

#include "search/nearest.hpp"
#include "uncrease/prototypes.hpp"

namespace uncrease::detail {

/// Checks prototypes, which have no gaps.
Rows prototype_rows(const char* name, MatrixView prototypes, Space space, Workers& workers,
                    Index cols = 0);

/// Checked prototypes in the form and on the scale of the rows' frames.
Matrix encode_prototypes(MatrixView prototypes, const Rows& rows);

/// Fitted prototypes and new rows, checked and on one scale.
struct Query {
  Query(MatrixView prototypes, SampleView X, const Space& space, Workers& workers);

  Rows rows;
  Matrix encoded;
};

}  // namespace uncrease::detail
