// Edges between prototypes, as a set and as the m x 2 table that models hold.
#pragma once

#include <set>
#include <utility>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"

namespace uncrease::detail {

using EdgeSet = std::set<std::pair<Index, Index>>;

/// Validates the edge table of a model with `nodes` prototypes, and returns its edges.
inline EdgeSet edge_set(const IndexMatrix& table, Index nodes) {
  check_range("the columns of edges", table.cols, 2, 2);
  check_indices("edges", table.values, nodes);
  EdgeSet edges;
  for (Index e = 0; e < table.rows; ++e) {
    const std::pair edge(table(e, 0), table(e, 1));
    if (edge.first >= edge.second || (e > 0 && edge <= *edges.rbegin())) {
      refuse("edges must list (lower, higher) pairs in ascending order");
    }
    edges.insert(edges.end(), edge);
  }
  return edges;
}

inline IndexMatrix edge_table(const EdgeSet& edges) {
  IndexMatrix table(size_of(edges), 2);
  Index* out = table.values.data();
  for (const auto& [lower, higher] : edges) {
    *out++ = lower;
    *out++ = higher;
  }
  return table;
}

}  // namespace uncrease::detail
