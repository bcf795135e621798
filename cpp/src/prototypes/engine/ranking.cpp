#include "prototypes/engine/ranking.hpp"

#include <numeric>
#include <utility>

#include "search/neighbors.hpp"

namespace uncrease::detail {

Ranking::Ranking(Index size, const Workers& workers)
    : size_(size),
      kernels_(workers.kernels<StepKernels>()),
      picked_(size),
      order_(size),
      by_counting_(size, kernels_) {}

const Node* Ranking::sort(double* rdists, Index count) {
  // The thresholds affect only speed. Picking scans once per rank; counting compares all pairs.
  constexpr Index kMaxCounted = 512;
  const Index max_picked = std::min<Index>(4 + size_ / 64, 32);
  if (count <= max_picked) {
    pick_one_by_one(rdists, count);
  } else if (size_ <= kMaxCounted) {
    by_counting_(rdists, size_, order_.data(),
                 [rdists](Node a, Node b) { return rdists[a] < rdists[b]; });
  } else {
    Workers::poll_after(size_);
    const auto nearer = [rdists](Node a, Node b) {
      return Neighbor{rdists[a], a} < Neighbor{rdists[b], b};
    };
    std::iota(order_.begin(), order_.end(), 0);
    std::nth_element(order_.begin(), order_.begin() + count - 1, order_.end(), nearer);
    std::sort(order_.begin(), order_.begin() + count, nearer);
  }
  return order_.data();
}

void Ranking::pick_one_by_one(double* rdists, Index count) {
  for (Index rank = 0; rank < count; ++rank) {
    order_[rank] = static_cast<Node>(kernels_.least(rdists, size_));
    if (rank + 1 == count) {
      while (rank-- > 0) rdists[order_[rank]] = picked_[rank];
      return;
    }
    picked_[rank] = std::exchange(rdists[order_[rank]], kInf);
  }
}

}  // namespace uncrease::detail
