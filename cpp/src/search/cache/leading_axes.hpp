// Reduces a wide vector to its leading principal coordinates and the norm of the rest.
//
// The reduced vector is as long as the original. By the Cauchy-Schwarz inequality, the product of
// two reduced vectors is at least that of the originals, which bounds their distance from below.
// The bound is tight if either is near the span of the axes, as the means of images or spectra are.
// Any orthonormal axes give a true bound, so no result depends on them.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease::detail {

class LeadingAxes {
 public:
  /// The entries of a reduced vector. On images, about three of 400 means then pass a row's bound.
  /// With 64 entries, or with axes from half as many sample rows, four or five do.
  static constexpr Index kWidth = 96;
  static constexpr Index kSampleRows = 1024;
  /// With more columns than this, rounding errors would outgrow kError.
  static constexpr Index kWidestInput = 65536;

  /// Approximates the principal axes of a sample.
  LeadingAxes(MatrixView sample, Workers& workers);

  /// The coordinates of each row minus `origin`, with room for the last entry.
  [[nodiscard]] Matrix coordinates(Matrix rows, const double* origin, Workers& workers) const;

  /// Projects rows onto the subspace that the axes span through the sample's mean.
  [[nodiscard]] Matrix projected(const Matrix& rows, Workers& workers) const;

  /// Sets the last entry to the norm of the rest, given the vector's squared length. That is off by
  /// at most kError times the length, since the square root magnifies the cancellation.
  static void append_residual(double* coordinates, double square);
  static constexpr double kError = 0x1p-14;

 private:
  Vector mean_;
  Matrix axes_;  // as columns; those that the sample does not fill are zero
};

}  // namespace uncrease::detail
