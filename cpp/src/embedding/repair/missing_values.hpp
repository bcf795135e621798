// Nearest-neighbour imputation of missing values.
//
// A row with a missing value is near every layer of a fold that differs only in that column. Once
// it is imputed from one neighbour, it is on that neighbour's layer alone.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

Vector observed_means(SampleView X, Workers& workers);

/// Fills each missing value from the first row that has that column, or else with the column mean.
void fill_missing(Matrix& rows, const Vector& means);

/// Returns the stored cells of X with missing values imputed. The donors are the most complete
/// quarter of the rows, since the others are near too many rows.
Vector filled(SampleView X, const Space& space, Workers& workers);

}  // namespace uncrease::detail
