// Ward's and average linkage of weighted points.
#pragma once

#include <tuple>

#include "numeric/arrays.hpp"
#include "spaces/metric.hpp"

namespace uncrease::detail {

/// The cheapest pair is joined first. The joined cluster keeps the lower number.
struct Pair {
  double cost = kInf;
  Node low = kNoNode;
  Node high = kNoNode;

  bool operator<(const Pair& other) const {
    return std::tie(cost, low, high) < std::tie(other.cost, other.low, other.high);
  }
};

/// Ward's costs are squared heights.
std::vector<Pair> join_by_distance(MatrixView points, Vector masses, const Metric& metric,
                                   bool ward, Workers& workers);

}  // namespace uncrease::detail
