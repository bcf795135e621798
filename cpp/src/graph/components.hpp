// Connected components, by union-find.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "graph/edges.hpp"
#include "numeric/checks.hpp"

namespace uncrease::detail {

class Components {
 public:
  explicit Components(Index size) : parents_(size), sizes_(size, 1), count_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  [[nodiscard]] Index count() const { return count_; }

  [[nodiscard]] Index largest() const { return largest_; }
  Index size_of(Node node) { return sizes_[root(node)]; }
  /// The lowest member of the node's component.
  Node root(Node node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  /// Returns whether the two were apart.
  bool join(Node a, Node b) {
    a = root(a);
    b = root(b);
    if (a == b) return false;
    parents_[std::max(a, b)] = std::min(a, b);
    largest_ = std::max(largest_, sizes_[std::min(a, b)] += sizes_[std::max(a, b)]);
    --count_;
    return true;
  }

  /// Joins the ends of the graph's edges of up to this length, unless a component outgrows `most`.
  void join_within(const Graph& graph, double reach, Index most = kMaxCount) {
    for (Node row = 0; row < rows_of(graph) && count_ > 1 && largest_ <= most; ++row) {
      for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
        if (graph.weights[at] <= reach && graph.indices[at] > row) join(row, graph.indices[at]);
      }
    }
  }

  /// Components are numbered in the order of their lowest members.
  std::vector<Node> labels() {
    std::vector<Node> labels(parents_.size());
    Node next = 0;
    for (Node node = 0; node < static_cast<Node>(labels.size()); ++node) {
      labels[node] = root(node) == node ? next++ : labels[root(node)];
    }
    return labels;
  }

 private:
  std::vector<Node> parents_;
  std::vector<Node> sizes_;  // valid at the roots
  Index count_;
  Node largest_ = 1;
};

}  // namespace uncrease::detail
