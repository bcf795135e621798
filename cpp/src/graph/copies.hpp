// Finds exact duplicate rows, which would otherwise fill each other's neighbour lists.
#pragma once

#include "numeric/samples.hpp"
#include "numeric/workers.hpp"

namespace uncrease::detail {

/// Returns for each row the first row equal to it. Missing values compare equal.
Indices first_equal_rows(Index rows, Index cols, const std::function<Cells(Index, Vector&)>& cells,
                         Workers& workers);
Indices exact_copies(SampleView X, Workers& workers);

Indices distinct_rows(const Indices& originals);
/// Whether each row names a row that names itself.
bool are_originals(const Indices& originals);
/// The number of each row's original among the distinct rows.
Indices nodes_of_rows(const Indices& originals);

}  // namespace uncrease::detail
