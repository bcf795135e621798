// The matrix product. Each lane sums one output in index order, so the width changes no bit.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct ProductKernels {
  /// sum[r][c] += left[r * row_step + j * inner_step] * right[j][c], for j = 0..inner-1 in order.
  void (*add_product)(const double* left, Index row_step, Index inner_step, Index rows,
                      const double* right, Index inner, Index cols, double* sum);

  static const ProductKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
