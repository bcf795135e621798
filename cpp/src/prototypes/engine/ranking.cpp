#include "prototypes/engine/ranking.hpp"

#include <cstring>
#include <numeric>
#include <utility>

#include "spaces/neighbors.hpp"

namespace uncrease::detail {

Ranking::Ranking(Index size, const Workers& workers)
    : size_(size),
      kernels_(workers.kernels<StepKernels>()),
      picked_(size),
      order_(size),
      leading_bits_(padded(size)),
      smaller_(padded(size)) {}

const Node* Ranking::sort(double* keys, Index count) {
  keys_ = keys;
  // Counting compares all pairs, but in lanes and without branches.
  if (count <= 4 + size_ / 64 && count <= 32) {
    pick_one_by_one(count);
  } else if (size_ <= 512) {
    sort_by_counting();
  } else {
    Workers::poll_after(size_);
    const auto nearer = [this](Node a, Node b) {
      return Neighbor{keys_[a], a} < Neighbor{keys_[b], b};
    };
    std::iota(order_.begin(), order_.end(), 0);
    std::nth_element(order_.begin(), order_.begin() + count - 1, order_.end(), nearer);
    std::sort(order_.begin(), order_.begin() + count, nearer);
  }
  return order_.data();
}

void Ranking::pick_one_by_one(Index count) {
  for (Index rank = 0; rank < count; ++rank) {
    order_[rank] = static_cast<Node>(kernels_.least(keys_, size_));
    if (rank + 1 == count) {
      while (rank-- > 0) keys_[order_[rank]] = picked_[rank];
      return;
    }
    picked_[rank] = std::exchange(keys_[order_[rank]], kFar);
  }
}

// The leading 32 bits of a non-negative float64 rise with it. They place nearly every key, and
// those that they cannot tell apart are inserted by their whole value.
void Ranking::sort_by_counting() {
  for (Index i = 0; i < size_; ++i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &keys_[i], sizeof bits);
    leading_bits_[i] = static_cast<std::int32_t>(bits >> 32U);
  }
  kernels_.count_smaller(leading_bits_.data(), size_, smaller_.data());
  std::fill(order_.begin(), order_.end(), kNoNode);
  for (Node i = 0; i < size_; ++i) {
    Index at = smaller_[i];
    while (order_[at] != kNoNode) ++at;
    for (; at > smaller_[i] && keys_[i] < keys_[order_[at - 1]]; --at) order_[at] = order_[at - 1];
    order_[at] = i;
  }
}

}  // namespace uncrease::detail
