// The basis and roughness penalty of a smooth map from a chart's coordinates.
#pragma once

#include "uncrease/seeds.hpp"

namespace uncrease::detail {

inline constexpr Index kKnots = 8;
inline constexpr Index kMostKnots = 32;

/// Cubic B-splines, 8 per coordinate or more on the first, and cyclic on phases, under a
/// second-difference penalty: a tensor product in two dimensions, else additive. On the sphere,
/// polynomials up to degree 4, under a ridge on those past degree 1.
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
