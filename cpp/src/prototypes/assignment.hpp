// Rows against fixed prototypes.
#pragma once

#include "numeric/scaling.hpp"
#include "numeric/workers.hpp"
#include "spaces/neighbors.hpp"
#include "uncrease/prototypes.hpp"

namespace uncrease::detail {

/// New rows and fitted prototypes, checked and on one scale.
struct Query {
  Query(MatrixView fitted, SampleView X, const Space& space, Workers& workers);

  ScaledRows rows;
  Matrix prototypes;
};

Neighbors nearest_of(MatrixView points, const ScaledRows& rows, Index k, const Space& space,
                     Workers& workers);

Indices labels_of(const Neighbors& found);
/// The mean of each row's least key.
double mean_key(const Neighbors& found);

}  // namespace uncrease::detail
