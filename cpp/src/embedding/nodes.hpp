// The rows that a Landmark-Isomap works on, with their neighbour graph.
#pragma once

#include <optional>

#include "graph/compact_graph.hpp"
#include "search/index.hpp"

namespace uncrease::detail {

/// The rows that are no copies, and their connected graph before any repair.
struct Nodes {
  Indices originals;                          ///< for each row, the one that it copies, or itself
  std::shared_ptr<const SearchIndex> points;  ///< none for a supplied graph
  CompactGraph compact;
  Graph graph;  ///< the same as `compact`, until a model takes it over
  Index k;
  double scale;
  std::optional<double> recall;
};

}  // namespace uncrease::detail
