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
      by_counting_(size, workers.kernels<RankKernels>()) {}

const Node* Ranking::sort(double* rdists, Index count) {
  // The thresholds affect only speed. Picking scans once per rank, and counting compares all pairs.
  constexpr Index kMaxCounted = 160;
  const Index max_picked = std::min<Index>(4 + size_ / 64, 16);
  if (count <= max_picked) {
    pick_one_by_one(rdists, count);
  } else if (size_ <= kMaxCounted) {
    by_counting_(rdists, size_, order_.data(),
                 [rdists](Node a, Node b) { return rdists[a] < rdists[b]; });
  } else {
    Workers::poll_after(size_);
    sort_in_buckets(rdists, count);
  }
  return order_.data();
}

// The buckets split the range of the leading bits evenly, so most hold one distance or none.
void Ranking::sort_in_buckets(const double* rdists, Index count) {
  buckets_.resize(size_);
  std::int32_t low = std::numeric_limits<std::int32_t>::max();
  std::int32_t high = 0;
  for (Index k = 0; k < size_; ++k) {
    buckets_[k] = leading_bits(rdists[k]);
    low = std::min(low, buckets_[k]);
    high = std::max(high, buckets_[k]);
  }
  const auto step = static_cast<float>(2 * size_) / (static_cast<float>(high - low) + 1);
  for (Node& bucket : buckets_) bucket = static_cast<Node>(static_cast<float>(bucket - low) * step);
  starts_.assign(2 * size_ + 2, 0);
  for (const Node bucket : buckets_) ++starts_[bucket + 1];
  const Node fullest = *std::max_element(starts_.begin(), starts_.end());
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (Node k = 0; k < size_; ++k) order_[starts_[buckets_[k]]++] = k;

  const Index needed = starts_[buckets_[order_[count - 1]]];  // up to the end of the last bucket
  if (fullest > 32) {                                         // insertion would take quadratic time
    std::sort(order_.begin(), order_.begin() + needed,
              [rdists](Node a, Node b) { return Neighbor{rdists[a], a} < Neighbor{rdists[b], b}; });
    return;
  }
  for (Index i = 1; i < needed; ++i) {
    const Node k = order_[i];
    Index at = i;
    for (; at > 0 && rdists[k] < rdists[order_[at - 1]]; --at) order_[at] = order_[at - 1];
    order_[at] = k;
  }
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
