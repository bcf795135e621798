// The Gaussian h = exp(-g^2 / 2 sigma^2) over a grid. It is a factor across times a factor down,
// each with its own cut-off, so smoothing takes two passes and no table of all pairs of units.
#pragma once

#include <array>

#include "numeric/kernel_types.hpp"
#include "numeric/workers.hpp"
#include "uncrease/lattice.hpp"

namespace uncrease::detail {

/// What turns Heskes's winner rule into a nearest-point search: a unit's cost for x is
/// |x - mean|^2 + variance, over its normalised neighbourhood.
struct Surroundings {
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
  [[nodiscard]] Surroundings surroundings(MatrixView prototypes, Workers& workers) const;

 private:
  // The weights of a row's units, seen from a column whose own row has this shift.
  [[nodiscard]] const double* across(Index row, Index shift, Index column) const;
  // The weights of the rows, seen from a row.
  [[nodiscard]] const double* down(Index row) const { return &down_[grid_.height - 1 - row]; }
  [[nodiscard]] Matrix smooth_across(MatrixView values, Workers& workers) const;
  [[nodiscard]] Matrix smooth_down(const Matrix& rows, Workers& workers) const;

  Grid grid_;
  Index shifts_;                  // how many different shifts the rows have
  std::array<Vector, 3> across_;  // by difference in shift, then in column
  Vector down_;                   // by difference in row
};

}  // namespace uncrease::detail
