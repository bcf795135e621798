// Agglomerative clustering, and the linkages that say what it costs to join two clusters.
#pragma once

#include <tuple>

#include "prototypes/clusters/borders.hpp"

namespace uncrease::detail {

/// The cheapest join goes first. The joined cluster keeps the lower number.
struct Join {
  double cost = kInf;
  Node low = kNoNode;
  Node high = kNoNode;

  bool operator<(const Join& other) const {
    return std::tie(cost, low, high) < std::tie(other.cost, other.low, other.high);
  }
};

/// Joins the clusters with the most edges between them for their sizes, until only the graph's
/// connected components are left.
std::vector<Join> join_by_graph(Borders borders, Workers& workers);

/// Ward's or average linkage of weighted points. Ward's costs are squared heights.
std::vector<Join> join_by_distance(MatrixView points, Vector masses, const Metric& metric,
                                   bool ward, Workers& workers);

}  // namespace uncrease::detail
