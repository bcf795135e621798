// The leading principal axes of wide rows, on which the early epochs of a default fit run.
//
// While prototypes are far from their places, the few directions in which the rows vary most decide
// where they go. A prototype that is lifted back to all columns keeps its rows, so the next batch
// step gives it their mean in the other directions too.
#pragma once

#include "prototypes/engine/population.hpp"

namespace uncrease::detail {

/// Whether a default schedule should take its shortcuts for wide rows.
bool is_wide(const Population& population);

class Axes {
 public:
  /// Approximates the axes from some of these rows. There are fewer if those have a low rank.
  explicit Axes(const Rows& rows);

  [[nodiscard]] Matrix coordinates(const Rows& rows) const;
  [[nodiscard]] Matrix coordinates(Matrix points, Workers& workers) const;
  /// Returns encoded points of the rows' space.
  [[nodiscard]] Matrix lifted(MatrixView coordinates, const Rows& rows) const;

  double residual = 0;  ///< the mean squared distance of a row from the axes

 private:
  Vector mean_;
  Matrix axes_;  // as columns
};

/// Some rows on their own leading axes, with their weights.
struct Projection {
  explicit Projection(const Rows& given);
  Projection(const Projection&) = delete;  // `rows` borrows the members before it
  Projection& operator=(const Projection&) = delete;

  Axes axes;
  Matrix coordinates;
  Vector weights;
  Rows rows;
};

}  // namespace uncrease::detail
