// The Gaussian neighbourhood h = exp(-g^2 / (2 sigma^2)) on a grid. It is a horizontal times a
// vertical factor, each with its own cut-off, so smoothing takes two passes and no pairwise table.
#pragma once

#include <array>

#include "numeric/kernel_types.hpp"
#include "numeric/workers.hpp"
#include "uncrease/lattice.hpp"

namespace uncrease::detail {

/// The mean and variance of the prototypes in each unit's normalised neighbourhood. The Heskes cost
/// of x is |x - mean|^2 + variance, which makes its minimum a nearest-point search.
struct NeighborhoodMoments {
  Matrix means;
  Vector variances;
};

class Neighborhood {
 public:
  Neighborhood(const Grid& grid, double sigma);

  /// Writes rate * h(winner, unit) for every unit.
  void fill(Index winner, double rate, double* out) const;
  /// Row c of the result is the sum of h(c, k) times row k.
  [[nodiscard]] Matrix smooth(MatrixView values, Workers& workers) const;
  [[nodiscard]] NeighborhoodMoments moments(MatrixView prototypes, Workers& workers) const;

 private:
  // The horizontal weights of the units in `row`, around `column` of a row with this shift.
  [[nodiscard]] const double* across(Index row, Index shift, Index column) const;
  // The vertical weights of all rows, around `row`.
  [[nodiscard]] const double* down(Index row) const { return &down_[grid_.height - 1 - row]; }
  [[nodiscard]] Matrix smooth_across(MatrixView values, Workers& workers) const;
  [[nodiscard]] Matrix smooth_down(const Matrix& rows, Workers& workers) const;

  Grid grid_;
  Index shifts_;                  // how many different shifts the rows have
  std::array<Vector, 3> across_;  // by difference in shift, then in column
  Vector down_;                   // by difference in row
};

}  // namespace uncrease::detail
