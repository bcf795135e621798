// The inner loops of the filters. Their bits depend on the SIMD level, but no result's bits do,
// since the error bound in estimates.hpp covers every level.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct EstimateKernels {
  /// Tiles have a multiple of this many rows, and of kPanel columns.
  static constexpr Index kRows = 12;

  /// Packed points are stored column by column, in groups of this many.
  Index group;
  /// Writes (row - centre) * scale as float32, and returns its squared norm.
  float (*narrow)(const double* row, const double* centre, double scale, Index dims, float* out);
  /// tile[r][c] = query_norms[r] + point_norms[c] + queries[r] . packed[c].
  void (*estimate)(const float* queries, const float* query_norms, Index rows, const float* packed,
                   const float* point_norms, Index cols, Index dims, float* tile);
  /// The same with the sum of the larger entries in place of the product.
  decltype(estimate) estimate_by_larger;
  /// Like `estimate`, for vectors from Int16Kernels::round. Each product is multiplied by both
  /// their units.
  void (*estimate_quantized)(const float* queries, const float* query_norms,
                             const float* query_units, Index rows, const float* packed,
                             const float* point_norms, const float* point_units, Index cols,
                             Index words, float* tile);
  /// row[c] -= values[c], for a multiple of kPanel columns.
  void (*subtract)(const float* values, Index cols, float* row);
  /// out = start + the sum of cells[i] times row listed[i] of `table`, for whole panels of columns.
  void (*combine)(const float* cells, const Node* listed, Index count, const float* table,
                  Index cols, float start, float* out);
  /// The least of a multiple of kPanel values, and the second least.
  float (*least)(const float* values, Index count);
  float (*second)(const float* values, Index count);
  /// out[c] is the least of the values at c, c + width, and so on. Both sizes are whole panels.
  void (*fold)(const float* values, Index count, Index width, float* out);
  /// The value that sorting would put at this rank, in count^2 steps without a branch. There is
  /// room for padded(count) values, and those after `count` are overwritten.
  float (*at_rank)(float* values, Index count, Index rank);
  /// Lists the positions of the values below one limit, or each below its own. Returns how many.
  Index (*below_limit)(const float* values, Index count, float limit, Node* positions);
  Index (*below_limits)(const float* values, Index count, const float* limits, Node* positions);

  static const EstimateKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
