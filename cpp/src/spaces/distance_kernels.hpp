// Exact reduced distances in flat space: sums of squared or absolute differences. Each lane sums
// one pair of points in column order, so the vector width changes no bit.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct DistanceKernels {
  struct Norm {
    /// Computes rdists from a query to `count` <= kPanel points at panel[feature * stride + point].
    /// Reads and writes whole vectors, so both arrays need room up to the next multiple of 8.
    /// Returns a bit mask of the rdists that are at most `limit`.
    unsigned (*panel)(const double* query, const double* panel, Index stride, Index count,
                      Index dims, double limit, double* rdists);
    /// Adds the terms of further features to the rdists of a whole panel.
    void (*add_panel)(const double* query, const double* panel, Index dims, double* rdists);
    /// Computes rdists from a panel's points to the nearest point of the box [low, high]. Rounding
    /// is monotone, so each is a lower bound on the rdist to any point inside the box.
    void (*box)(const double* panel, Index stride, Index count, Index dims, const double* low,
                const double* high, double* rdists);
    /// Computes the rdists of the pairs (left + i * left_step, row listed[i] of `rows`).
    void (*listed)(const double* left, Index left_step, const double* rows, const Node* listed,
                   Index count, Index dims, double* rdists);
    /// Computes the rdists of the pairs (left[i], right[i]).
    void (*paired)(const double* const* left, const double* const* right, Index count, Index dims,
                   double* rdists);
    /// Computes the rdists from one float32 point to others, which are widened as they are read.
    void (*of_floats)(const float* left, const float* const* right, Index count, Index dims,
                      double* rdists);
    /// Finds the two nearest of `count` points for each of the kPanel rows at
    /// panel[feature * kPanel + row]. Ties go to the lower index. `offsets` is null, or is added to
    /// each point's rdists. The outputs hold the nearest of all rows, and then the second nearest.
    void (*nearest_two)(const double* panel, const double* points, const double* offsets,
                        Index count, Index dims, double* rdists, double* indices);
  };
  Norm squared;
  Norm absolute;
  // The first two skip differences that are NaN. `observed` counts the differences that are not.
  Norm squared_observed;
  Norm absolute_observed;
  decltype(Norm::panel) observed;

  static const DistanceKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
