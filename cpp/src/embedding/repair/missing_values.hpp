// Filling the gaps in rows from the rows nearest to them.
//
// A row that lacks a column lies near every layer of a fold that the column parts. Filled from one
// neighbour, it lies on that neighbour's layer alone.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

Vector observed_means(SampleView X, Workers& workers);

/// Fills each gap from the first row that has the cell, or else from the column's mean.
void fill_missing(Matrix& rows, const Vector& means);

/// The stored cells of X, filled from the most complete quarter of the rows, since the others are
/// near to too many.
Vector filled(SampleView X, const Space& space, Workers& workers);

}  // namespace uncrease::detail
