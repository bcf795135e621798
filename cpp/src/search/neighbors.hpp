// The results of nearest-neighbour searches.
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "numeric/arrays.hpp"
#include "numeric/buffer.hpp"
#include "spaces/neighbor.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

/// The k best of the neighbours offered so far.
class BestK {
 public:
  explicit BestK(Index k) : best_(k) {}

  [[nodiscard]] const Neighbor& worst() const { return best_.front(); }

  void offer(Neighbor next) {
    if (!(next < worst())) return;
    if (best_.size() > kLongestSorted) {
      std::pop_heap(best_.begin(), best_.end());
      best_.back() = next;
      std::push_heap(best_.begin(), best_.end());
      return;
    }
    std::size_t at = 1;
    for (; at < best_.size() && next < best_[at]; ++at) best_[at - 1] = best_[at];
    best_[at - 1] = next;
  }

  /// Writes the neighbours, nearest first, and starts afresh.
  void flush(Node* indices, double* rdists) {
    if (best_.size() > kLongestSorted) std::sort(best_.rbegin(), best_.rend());
    for (auto at = best_.rbegin(); at != best_.rend(); ++at) {
      *indices++ = at->index;
      *rdists++ = at->rdist;
      *at = {};
    }
  }

 private:
  // A short list is kept in descending order and a long one as a heap: the worst leads in both.
  static constexpr std::size_t kLongestSorted = 64;
  std::vector<Neighbor> best_;
};

/// Per query, its k nearest points, nearest first.
struct Neighbors {
  Neighbors(Index queries, Index count)
      : rows(queries), k(count), indices(rows * k), rdists(rows * k) {}

  void take(Index row, BestK& best) const { best.flush(&indices[row * k], &rdists[row * k]); }
  [[nodiscard]] Neighbor at(Index row, Index rank) const {
    return {rdists[row * k + rank], indices[row * k + rank]};
  }

  Index rows;
  Index k;
  Buffer<Node> indices;
  Buffer<double> rdists;
};

/// An edge between two rows, ordered by (key, lower row, higher row).
struct Link {
  double rdist = kInf;
  Node low = kNoNode;
  Node high = kNoNode;

  bool operator<(const Link& other) const {
    return std::tie(rdist, low, high) < std::tie(other.rdist, other.low, other.high);
  }
  void improve(double next_rdist, Node a, Node b) {
    *this = std::min(*this, Link{next_rdist, std::min(a, b), std::max(a, b)});
  }
};

/// The connected components of a graph, as a search for the edges between them sees them.
struct ComponentLabels {
  static constexpr Node kIgnored = -1;  ///< the label of a row that repeats an earlier one

  std::vector<Node> labels;
  Index count = 0;
  std::vector<unsigned char> searching;  ///< per row: whether it may end its island's shortest exit

  [[nodiscard]] bool needs_bridge(Index row) const { return searching[row] != 0; }
  [[nodiscard]] bool apart(Index row, Index other) const {
    return labels[other] != kIgnored && labels[other] != labels[row];
  }
};

}  // namespace uncrease::detail
