// The basis and roughness penalty of a smooth map from a chart's coordinates.
#pragma once

#include "uncrease/seeds.hpp"

namespace uncrease::detail {

/// Cubic B-splines, 8 per coordinate and cyclic on phases, under a second-difference penalty: a
/// tensor product in two dimensions, else additive. On the sphere, polynomials up to degree 4,
/// under a ridge on those past degree 1.
class Decoder {
 public:
  explicit Decoder(const Chart& chart);

  /// One row of basis functions per row of coordinates.
  [[nodiscard]] Matrix basis(MatrixView coordinates) const;

  Matrix penalty;
  Index null_dimension = 1;

 private:
  [[nodiscard]] bool cyclic(Index coordinate) const;

  Chart chart_;
};

}  // namespace uncrease::detail
