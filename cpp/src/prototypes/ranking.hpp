// The nearest prototypes in order, found by whichever method suits their number.
#pragma once

#include <vector>

#include "numeric/workers.hpp"
#include "spaces/step_kernels.hpp"

namespace uncrease::detail {

class Ranking {
 public:
  Ranking(Index size, const Workers& workers);

  /// Where the squared distances go, with infinity in the padding of the last panel.
  [[nodiscard]] double* keys() { return keys_.data(); }
  /// The first `count` prototypes by (key, index).
  const Node* sort(Index count);

 private:
  void pick_one_by_one(Index count);
  void sort_by_counting();

  Index size_;
  const StepKernels& kernels_;
  Vector keys_;
  Vector picked_;
  std::vector<Node> order_;
  std::vector<std::int32_t> leading_bits_;
  std::vector<std::int32_t> smaller_;
};

}  // namespace uncrease::detail
