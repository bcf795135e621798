// Rows grouped into balls around a few pivots, for the search of their winners.
#pragma once

#include <deque>

#include "numeric/lazy.hpp"
#include "search/cache/quantized_ball.hpp"

namespace uncrease::detail {

/// What a search learns of its rows, whatever the points.
struct Grouping {
  Matrix pivots;
  std::optional<LeadingAxes> axes;
  std::vector<Ball> balls;
  std::deque<Lazy<QuantizedBall>> sketches;  ///< of the first balls, as far as memory allows
};

/// More points repay more pivots. Only a `lasting` grouping keeps its sketches.
Grouping group_rows(const Rows& rows, Index point_count, bool lasting);

}  // namespace uncrease::detail
