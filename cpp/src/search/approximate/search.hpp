// The approximate search for each row's nearest others.
//
// Each row is compared with the rows of the lists that it probes in an inverted file. Rounds of
// descent follow, and then more probes, until the measured recall is good. All of this
// compares rounded rows. Exact distances then rank each row's shortlist.
#pragma once

#include <optional>

#include "search/index.hpp"

namespace uncrease::detail {

struct Approximate {
  Neighbors lists;
  double recall;
};

/// Searches the index of these rows. Returns nothing where only the exact search will do.
std::optional<Approximate> approximate_neighbors(const SearchIndex& points, const Rows& rows,
                                                 Index k, bool asked);

}  // namespace uncrease::detail
