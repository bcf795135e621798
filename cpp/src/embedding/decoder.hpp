// The basis and roughness penalty of a smooth map from a chart's coordinates.
#pragma once

#include "uncrease/seeds.hpp"

namespace uncrease::detail {

inline constexpr Index kKnots = 8;      ///< splines per coordinate
inline constexpr Index kMaxKnots = 32;  ///< caps the first coordinate's splines, to bound the solve

/// A penalised spline basis (P-splines): cubic B-splines with a second-difference penalty. Each
/// coordinate has 8, or more if it is the first, and phases are cyclic. Two coordinates use a
/// tensor product; otherwise the model is additive. The sphere uses polynomials up to degree 4,
/// with a ridge penalty above degree 1.
class Decoder {
 public:
  Decoder(const Chart& chart, Index first_knots);

  /// One row of basis functions per row of coordinates.
  [[nodiscard]] Matrix basis(MatrixView coordinates) const;

  Matrix penalty;
  Index null_dimension = 1;

 private:
  [[nodiscard]] bool cyclic(Index coordinate) const;
  [[nodiscard]] Index knots(Index coordinate) const {
    return coordinate == 0 ? first_knots_ : kKnots;
  }

  Chart chart_;
  Index first_knots_;
};

}  // namespace uncrease::detail
