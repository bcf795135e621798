// Rows that repeat another exactly. Copies would fill each other's lists.
#pragma once

#include "search/index.hpp"

namespace uncrease::detail {

/// For each row, the first that equals it, gaps included.
Indices first_equals(Index rows, Index cols, const std::function<Cells(Index, Vector&)>& cells,
                     Workers& workers);
Indices exact_copies(SampleView X, Workers& workers);

Indices distinct_rows(const Indices& originals);

}  // namespace uncrease::detail
