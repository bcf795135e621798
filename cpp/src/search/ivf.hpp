// Approximate neighbours: each row searches only the cells whose centres are nearest to it.
//
// A sample with exact neighbours shows how many cells that takes, so the recall is measured.
#pragma once

#include "search/index.hpp"

namespace uncrease::detail {

struct Approximate {
  Neighbors lists;
  double recall;
};

/// Whether rows of this shape are worth trying unasked.
bool is_large_and_wide(Index rows, Index cols);

/// Searches the index of these rows, or gives nothing where the exact search serves as well.
std::optional<Approximate> approximate_neighbors(const SearchIndex& points, const Rows& rows,
                                                 Index k, bool asked);

}  // namespace uncrease::detail
