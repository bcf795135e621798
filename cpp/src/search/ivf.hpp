// Approximate neighbours from an inverted file (IVF). K-means groups the rows into lists, and each
// row searches only the lists whose centres are nearest to it.
//
// The number of these probes is chosen by measuring the recall on a sample.
#pragma once

#include "search/choose.hpp"
#include "search/index.hpp"

namespace uncrease::detail {

struct Approximate {
  Neighbors lists;
  double recall;
};

/// Searches the index of these rows. Returns nothing if the exact search would be as fast.
std::optional<Approximate> approximate_neighbors(const SearchIndex& points, const Rows& rows,
                                                 Index k, bool asked);

}  // namespace uncrease::detail
