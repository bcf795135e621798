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
  rdists_ = rdists;
  if (count <= 4 + size_ / 64 && count <= 32) {
    pick_one_by_one(count);
  } else if (size_ <= 512) {
    by_counting_(rdists, size_, order_.data(),
                 [rdists](Node a, Node b) { return rdists[a] < rdists[b]; });
  } else {
    Workers::poll_after(size_);
    const auto nearer = [this](Node a, Node b) {
      return Neighbor{rdists_[a], a} < Neighbor{rdists_[b], b};
    };
    std::iota(order_.begin(), order_.end(), 0);
    std::nth_element(order_.begin(), order_.begin() + count - 1, order_.end(), nearer);
    std::sort(order_.begin(), order_.begin() + count, nearer);
  }
  return order_.data();
}

void Ranking::pick_one_by_one(Index count) {
  for (Index rank = 0; rank < count; ++rank) {
    order_[rank] = static_cast<Node>(kernels_.least(rdists_, size_));
    if (rank + 1 == count) {
      while (rank-- > 0) rdists_[order_[rank]] = picked_[rank];
      return;
    }
    picked_[rank] = std::exchange(rdists_[order_[rank]], kInf);
  }
}

}  // namespace uncrease::detail
