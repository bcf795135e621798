// The results of nearest-neighbour searches.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "numeric/arrays.hpp"
#include "numeric/buffer.hpp"
#include "spaces/neighbor.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::detail {

/// The k nearest of the neighbours offered so far.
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

  /// Passes each neighbour to `use`, nearest first, and empties the list.
  template <class Use>
  void drain(const Use& use) {
    if (best_.size() > kLongestSorted) std::sort(best_.rbegin(), best_.rend());
    for (auto at = best_.rbegin(); at != best_.rend(); ++at) use(std::exchange(*at, {}));
  }

 private:
  // A short list is kept in descending order and a long one as a heap. The worst is first in both.
  static constexpr std::size_t kLongestSorted = 64;
  std::vector<Neighbor> best_;
};

/// For each query, its k nearest points, nearest first.
struct Neighbors {
  Neighbors(Index queries, Index count)
      : rows(queries), k(count), indices(rows * k), rdists(rows * k) {}

  void take(Index row, BestK& best) const {
    Index rank = 0;
    best.drain([&](Neighbor next) { set(row, rank++, next); });
  }
  void set(Index row, Index rank, Neighbor next) const {
    indices[row * k + rank] = next.index;
    rdists[row * k + rank] = next.rdist;
  }
  [[nodiscard]] Neighbor at(Index row, Index rank) const {
    return {rdists[row * k + rank], indices[row * k + rank]};
  }

  Index rows;
  Index k;
  Buffer<Node> indices;
  Buffer<double> rdists;
};

}  // namespace uncrease::detail
