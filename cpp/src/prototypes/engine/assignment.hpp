// Queries of rows against fixed prototypes: nearest prototypes, distances and imputation.
#pragma once

#include "search/nearest.hpp"
#include "uncrease/prototypes.hpp"

namespace uncrease::detail {

/// Validates prototypes, which must have no missing values.
Rows prototype_rows(const char* name, MatrixView prototypes, Space space, Workers& workers,
                    Index cols = 0);

/// Encodes validated prototypes with the same metric and scale as `rows`.
Matrix encode_prototypes(MatrixView prototypes, const Rows& rows);

/// Fitted prototypes and new rows, validated and brought to a common scale.
struct Query {
  Query(MatrixView prototypes, SampleView X, const Space& space, Workers& workers);

  Rows rows;
  Matrix encoded;
};

}  // namespace uncrease::detail
