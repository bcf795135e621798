// Finds the rows that should not be nodes of a graph. Models place them afterwards, as new rows.
//
// A row with few values is at distance 0 from many others, a hub is near all clusters at once, and
// an outlier is about as far from one layer of a fold as from the next. All three make false edges.
#pragma once

#include "graph/lists.hpp"

namespace uncrease::detail {

using Marks = std::vector<bool>;

/// Takes those rows out of the lists. Each one's original becomes its nearest node. The marks, if
/// there are any, are on rows that go in any case, and on rows that stay in any case.
LeftOut leave_out(SampleView X, const Space& space, Lists& lists, Index k, Workers& workers,
                  const Marks& unwanted = {}, const Marks& spared = {});

}  // namespace uncrease::detail
