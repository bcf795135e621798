// Sorts the nearest prototypes by a method that suits their number. Every method gives the same
// total order, by (reduced distance, index), so the choice changes no bit of any result.
#pragma once

#include <vector>

#include "numeric/workers.hpp"
#include "search/counting_sort.hpp"
#include "spaces/step_kernels.hpp"

namespace uncrease::detail {

class Ranking {
 public:
  Ranking(Index size, const Workers& workers);

  [[nodiscard]] Index size() const { return size_; }
  /// Returns the nearest `count` prototypes in order. `rdists` must be padded to whole panels with
  /// infinity, and is unchanged on return.
  const Node* sort(double* rdists, Index count);

 private:
  void pick_one_by_one(double* rdists, Index count);
  void sort_in_buckets(const double* rdists, Index count);

  Index size_;
  const StepKernels& kernels_;
  Vector picked_;
  std::vector<Node> order_;
  CountingSort by_counting_;
  std::vector<Node> buckets_;
  std::vector<Node> starts_;
};

}  // namespace uncrease::detail
