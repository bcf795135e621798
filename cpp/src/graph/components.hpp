// Connected components, by union-find.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "graph/edges.hpp"
#include "numeric/checks.hpp"
#include "numeric/workers.hpp"

namespace uncrease::detail {

/// The logarithm, rounded up. So many neighbours make it likely that a cluster is one component.
inline Index ceil_log2(Index n) {
  Index bits = 0;
  while (Index{1} << bits < n) ++bits;
  return bits;
}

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

  /// Merges the components of a and b, and returns whether they were different.
  bool join(Node a, Node b) {
    a = root(a);
    b = root(b);
    if (a == b) return false;
    parents_[std::max(a, b)] = std::min(a, b);
    largest_ = std::max(largest_, sizes_[std::min(a, b)] += sizes_[std::max(a, b)]);
    --count_;
    return true;
  }

  /// Merges along all edges up to length `reach`, stopping early once a component exceeds `most`.
  /// Threads scan a batch of rows at a time, and skip edges whose ends have the same parent.
  void join_within(const Graph& graph, double reach, Workers& workers, Index most = kMaxCount) {
    const Index n = rows_of(graph);
    const Index grain = grain_for(4 * graph.indptr[n] / n);
    const Index batch = 8 * workers.count() * grain;
    for (Index from = 0; from < n && count_ > 1 && largest_ <= most; from += batch) {
      const auto find_pairs = [&](Index first, Index last,
                                  std::vector<std::pair<Node, Node>>& pairs) {
        for (auto row = static_cast<Node>(from + first); row < from + last; ++row) {
          for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
            const Node other = graph.indices[at];
            if (graph.weights[at] <= reach && other > row && parents_[other] != parents_[row])
              pairs.emplace_back(row, other);
          }
        }
      };
      for (const auto& [a, b] :
           workers.collect<std::pair<Node, Node>>(std::min(batch, n - from), grain, find_pairs))
        join(a, b);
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
