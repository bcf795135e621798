// Rows grouped into balls around a few pivots. The grouping decides only which bounds are tried, so
// no result depends on it.
#pragma once

#include <deque>

#include "numeric/lazy.hpp"
#include "search/cache/quantized_ball.hpp"

namespace uncrease::detail {

/// What the search for best-matching units keeps about its rows, whatever the prototypes are.
struct RowCache {
  Matrix pivots;
  std::vector<Ball> balls;
  std::deque<Lazy<QuantizedBall>> quantized;  ///< of the first balls, as far as memory allows
};

/// It takes more pivots for more points. The quantized rows are kept only for `many_epochs`.
RowCache cache_rows(const Rows& rows, Index point_count, bool many_epochs);

}  // namespace uncrease::detail
