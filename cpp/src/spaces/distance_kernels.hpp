// Exact keys in flat space: sums of squared or of absolute differences, in feature order.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct DistanceKernels {
  struct Norm {
    /// Keys from a query to `count` <= kPanel points stored as panel[feature * stride + point].
    /// Reads and writes whole vectors, so both arrays need room up to the next multiple of 8.
    /// Returns a mask of the keys that are at most `limit`.
    unsigned (*panel)(const double* query, const double* panel, Index stride, Index count,
                      Index dims, double limit, double* rdists);
    /// Goes on summing the keys to a whole panel, over further features.
    void (*add_panel)(const double* query, const double* panel, Index dims, double* rdists);
    /// Keys from the points of such a panel to the nearest point of the box [low, high]. Rounding
    /// is monotone, so none exceeds the key to any point inside the box.
    void (*box)(const double* panel, Index stride, Index count, Index dims, const double* low,
                const double* high, double* rdists);
    /// Keys of the pairs (left + i * left_step, row listed[i] of `rows`).
    void (*listed)(const double* left, Index left_step, const double* rows, const Node* listed,
                   Index count, Index dims, double* rdists);
    /// Keys of the pairs (left[i], right[i]).
    void (*paired)(const double* const* left, const double* const* right, Index count, Index dims,
                   double* rdists);
  };
  Norm squared;
  Norm absolute;
  // The same, where a difference that is NaN counts as 0; and the count of those that are not.
  Norm squared_observed;
  Norm absolute_observed;
  Norm observed;

  static const DistanceKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
