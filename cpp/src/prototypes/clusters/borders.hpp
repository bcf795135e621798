// The rows' neighbour graph, summed for each pair of clusters.
//
// The border of two clusters is the weight of the edges between their rows. A row's sparsity is the
// log of the volume per row around it, so a border that is sparser than both sides is a density
// valley.
#pragma once

#include <map>

#include "prototypes/engine/sample.hpp"

namespace uncrease::detail {

struct Border {
  double weight = 0;
  double sparsity = 0;  ///< summed over the edges, times their weights

  void operator+=(Border other) {
    weight += other.weight;
    sparsity += other.sparsity;
  }
};

/// The weights are in rows: the edges at an average row weigh 1.
struct Borders {
  [[nodiscard]] Border between(Node a, Node b) const;
  /// The size of two clusters over a border's weight. The smaller size has the power 7/8, nearly as
  /// in a graph's conductance. The power 3/8 of the larger keeps a large cluster from absorbing all
  /// its small neighbours first.
  [[nodiscard]] double separation(Node a, Node b, double weight) const;
  /// Merges cluster b into cluster a.
  void join(Node a, Node b);

  std::vector<Border> totals;  ///< over the edges at each cluster's rows; the weight is its size
  std::vector<std::map<Node, Border>> around;
};

/// The neighbours per row in the graph of n rows.
Index neighbor_count(Index n);

/// Starts with one cluster for each prototype. There are at least two, and each has rows.
Borders find_borders(const Distinct& sample, MatrixView prototypes, const Indices& winners);

}  // namespace uncrease::detail
