// The inner loops of the layout. Lanes run across rows, and each row's sum keeps its order, so the
// bits are the same at every SIMD level.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct ForceKernels {
  /// The rows whose edges are stored side by side: a whole number of vectors at every level.
  static constexpr Index kSlice = 8;
  /// Beyond three axes, this many of a row's forces are computed at once.
  static constexpr Index kTerms = 4;
  /// The doubles of scratch that the kernels need for each axis. It must start on a cache line.
  static constexpr Index kScratchPerAxis = (kTerms + 1) * kSlice;

  /// Sums the repulsion on `count` rows from the rows at each of `samples` other places. Axis c of
  /// the rows is at own + c * stride, and likewise for the others. It writes forces[row * dims +
  /// c], and rounds `count` up to a whole slice.
  void (*repel)(const double* own, const double* const* others, Index samples, Index stride,
                Index dims, Index count, double push, double* scratch, double* forces);
  /// Sums the attraction on one slice of rows, which starts at row `first` of `positions`. Each has
  /// `degree` edges, at targets[edge * kSlice + row]. It writes forces[c * kSlice + row].
  void (*attract)(const double* positions, Index dims, Index first, const Node* targets,
                  const double* weights, Index degree, double* scratch, double* forces);

  static const ForceKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
