// Laying a grid over a seed's coordinates.
#pragma once

#include "prototypes/engine/neighborhood.hpp"
#include "search/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

Index nearest_count(double value);

/// Each coordinate as a share of its inner range, in two rows; without a range, 1/2.
Matrix range_shares(MatrixView coordinates);

/// A unit for each row of a sample.
class Placement {
 public:
  Placement(const Grid& grid, const Indices& units);

  /// Smoothed local means. Units far from every row take them from ever wider neighbourhoods. A
  /// column that a unit's rows all lack takes its value from `unseen`.
  [[nodiscard]] Matrix prototypes(const Rows& sample, double sigma,
                                  const Vector& unseen = {}) const;

 private:
  // Both return the masses of the free units.
  Vector place_at_means(Matrix& encoded, const Indices& free, const Rows& sample,
                        const Neighborhood& around, const Vector& unseen) const;
  Vector place_by_steps(Matrix& encoded, const Indices& free, const Rows& sample,
                        const Neighborhood& around) const;

  Grid grid_;
  Neighbors units_;
};

/// Places each row by its shares of the width and of the height.
Placement placement_of(const Grid& grid, const double* across, const double* down, Index rows);

/// The length of the seed along its first coordinate over that along its second, measured on a
/// trial grid, which works for any chart.
double seed_aspect(Grid::Topology topology, const Rows& sample, const Matrix& shares);

}  // namespace uncrease::detail
