// Places a grid over a seed's coordinates, and computes initial prototypes from that.
#pragma once

#include "prototypes/engine/neighborhood.hpp"
#include "search/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

Index nearest_count(double value);

/// Rescales each coordinate's inner_range to [0, 1), as one of two rows. Constant ones get 1/2.
Matrix range_fractions(MatrixView coordinates);

/// An assignment of each row of a sample to a unit of the grid.
class Placement {
 public:
  Placement(const Grid& grid, const Indices& units);

  /// Returns smoothed local means, widening the neighbourhood for units that no row reaches. A
  /// column that is missing in all of a unit's rows takes its value from `fallback`.
  [[nodiscard]] Matrix prototypes(const Rows& sample, double sigma,
                                  const Vector& fallback = {}) const;

 private:
  // Both set the prototypes of the `free` units, and return their masses.
  Vector place_at_means(Matrix& encoded, const Indices& free, const Rows& sample,
                        const Neighborhood& around, const Vector& fallback) const;
  Vector place_by_steps(Matrix& encoded, const Indices& free, const Rows& sample,
                        const Neighborhood& around) const;

  Grid grid_;
  Neighbors units_;
};

/// Assigns each row to a unit, from its position as fractions of the width and the height.
Placement placement_of(const Grid& grid, const double* across, const double* down, Index rows);

/// Returns the ratio of the seed's lengths along its first and second coordinates. They are
/// measured on a trial grid, which works for any chart.
double seed_aspect(Grid::Topology topology, const Rows& sample, const Matrix& shares);

}  // namespace uncrease::detail
