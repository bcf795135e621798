// Short stand-ins for wide vectors, whose products bound those of the vectors.
//
// A vector's outline is its coordinates on some orthonormal axes, and then the length of what they
// leave. It is as long as the vector, and by Cauchy and Schwarz the product of two outlines is at
// least that of their vectors. The bound is tight if either lies near the span of the axes, as
// the means of images or spectra do. Any axes give a true bound, so no result depends on them.
#pragma once

#include "numeric/workers.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease::detail {

class LeadingAxes {
 public:
  /// The entries of an outline. On images, about three of 400 means then pass a row's bound;
  /// with 64 entries, or with axes from half of the sample, four or five do.
  static constexpr Index kWidth = 96;
  static constexpr Index kSampleRows = 1024;

  /// Vectors of up to this many entries gain too little. Beyond 65,536, rounding outgrows kError.
  static constexpr Index kNarrow = 2 * kWidth;
  static bool suit(Index dims) { return dims > kNarrow && dims <= 65536; }

  /// Approaches the principal axes of a sample.
  LeadingAxes(MatrixView sample, Workers& workers);

  /// The coordinates of each row minus `origin`, with room for the last entry.
  [[nodiscard]] Matrix coordinates(Matrix rows, const double* origin, Workers& workers) const;

  /// The nearest points of the flat that the axes span from the sample's mean.
  [[nodiscard]] Matrix projected(const Matrix& rows, Workers& workers) const;

  /// Turns the coordinates of a vector with this squared length into its outline. That is off by
  /// at most kError times the length, since the root magnifies what the difference loses.
  static void complete(double* coordinates, double square);
  static constexpr double kError = 0x1p-14;

 private:
  Vector mean_;
  Matrix axes_;  // as columns; those that the sample does not fill are zero
};

}  // namespace uncrease::detail
