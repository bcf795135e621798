// The rows that a Landmark-Isomap works on, with their neighbour graph.
#pragma once

#include <optional>

#include "graph/compact_graph.hpp"
#include "search/index.hpp"

namespace uncrease::detail {

/// The distinct rows, and their connected neighbour graph before any repair.
struct Nodes {
  Indices originals;  ///< for each row, the row that it duplicates, or itself
  std::shared_ptr<const SearchIndex> points;  ///< none for a supplied graph
  CompactGraph compact;
  Graph graph;  ///< the same as `compact`, until it is moved into a model
  Index k;
  double scale;
  std::optional<double> recall;
};

}  // namespace uncrease::detail
