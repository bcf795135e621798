// The nearest prototypes in order, found by whichever method suits their number.
#pragma once

#include <vector>

#include "numeric/workers.hpp"
#include "search/counting_sort.hpp"

namespace uncrease::detail {

class Ranking {
 public:
  Ranking(Index size, const Workers& workers);

  [[nodiscard]] Index size() const { return size_; }
  /// The first `count` prototypes by (key, index). The keys have infinity in the padding of the
  /// last panel, and are left as they were.
  const Node* sort(double* rdists, Index count);

 private:
  void pick_one_by_one(Index count);

  Index size_;
  const StepKernels& kernels_;
  double* rdists_ = nullptr;
  Vector picked_;
  std::vector<Node> order_;
  CountingSort by_counting_;
};

}  // namespace uncrease::detail
