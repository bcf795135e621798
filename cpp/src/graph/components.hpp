// Connected components, by union-find.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

class Components {
 public:
  explicit Components(Index size) : parents_(size), count_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  [[nodiscard]] Index count() const { return count_; }

  /// Returns whether the two were apart.
  bool join(Node a, Node b) {
    a = root(a);
    b = root(b);
    if (a == b) return false;
    parents_[std::max(a, b)] = std::min(a, b);
    --count_;
    return true;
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
  Node root(Node node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  std::vector<Node> parents_;
  Index count_;
};

}  // namespace uncrease::detail
