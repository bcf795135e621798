// The inner loops of training. Lanes hold separate outputs or exact minima, so no bit changes.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

/// Arrays per prototype have room for whole panels.
struct StepKernels {
  /// w += rate (x - w) for prototypes in panels. Vectors whose rates are all zero are skipped.
  void (*pull)(const double* sample, const double* rates, Index count, Index dims, double* panels);
  /// The same, but features at which the sample is NaN stay as they are.
  decltype(pull) pull_observed;
  /// sum += weight * encoded_point.
  void (*add_weighted)(const double* encoded_point, double weight, Index dims, double* sum);
  /// The same for a float32 row.
  void (*add_floats)(const float* row, double weight, Index dims, double* sum);
  /// The same for the entries that are not NaN, whose weight is also added to `observed`.
  void (*add_observed)(const double* encoded_point, double weight, Index dims, double* sum,
                       double* observed);
  /// Returns the index of the first minimum. The padding must hold infinity.
  Index (*least)(const double* rdists, Index count);

  static const StepKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
