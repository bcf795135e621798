// Sorts a short list of distances by counting the smaller ones, in SIMD lanes and without branches.
// The order is total, so it is the one that any other sort would give.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "numeric/rank_kernels.hpp"
#include "search/neighbors.hpp"

namespace uncrease::detail {

/// The leading 32 bits of a non-negative float64, which rise with it.
inline std::int32_t leading_bits(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return static_cast<std::int32_t>(bits >> 32U);
}

class CountingSort {
 public:
  CountingSort(Index capacity, const RankKernels& kernels)
      : kernels_(kernels), leading_bits_(padded(capacity)), smaller_(padded(capacity)) {}

  /// Writes the positions of the values in ascending order. The leading bits
  /// place nearly every value. Where they are equal, before(i, j) tells
  /// whether position i goes before an earlier position j.
  template <class Before>
  void operator()(const double* rdists, Index size, Node* order, const Before& before) {
    for (Index i = 0; i < size; ++i) leading_bits_[i] = leading_bits(rdists[i]);
    kernels_.count_smaller(leading_bits_.data(), size, smaller_.data());
    std::fill_n(order, size, kNoNode);
    for (Node i = 0; i < size; ++i) {
      Index at = smaller_[i];
      while (order[at] != kNoNode) ++at;
      for (; at > smaller_[i] && before(i, order[at - 1]); --at) order[at] = order[at - 1];
      order[at] = i;
    }
  }

 private:
  const RankKernels& kernels_;
  std::vector<std::int32_t> leading_bits_;
  std::vector<std::int32_t> smaller_;
};

}  // namespace uncrease::detail
