// Laying a grid over a seed's coordinates.
#pragma once

#include <array>

#include "prototypes/engine/neighborhood.hpp"
#include "spaces/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// Half the grid's side, which a random start needs, would erase the order of any other.
inline constexpr double kOrderedSigma = 1.5;
inline constexpr std::array kLadder{2.1, kOrderedSigma, 1.05, 0.75, 0.5};

Index nearest_count(double value);

/// Each coordinate as a share of its inner range, in two rows; without a range, 1/2.
Matrix range_shares(MatrixView coordinates);

/// The unit where a seed puts each row of a sample.
class Layout {
 public:
  /// `across` and `down` hold each row's shares of the width and of the height.
  Layout(const Grid& grid, const double* across, const double* down, Index rows);

  /// Smoothed local means. Units far from every row take them from ever wider neighbourhoods. A
  /// column that a unit's rows all lack takes its value from `unseen`.
  [[nodiscard]] Matrix frames(const Rows& sample, double sigma, const Vector& unseen = {}) const;
  /// The widest neighbourhood that does not pull one layer of a fold into the next.
  [[nodiscard]] double safe_sigma(const Rows& sample) const;

 private:
  // Both return the masses of the free units.
  Vector place_at_means(Matrix& frames, const Indices& free, const Rows& sample,
                        const Neighborhood& around, const Vector& unseen) const;
  Vector place_by_steps(Matrix& frames, const Indices& free, const Rows& sample,
                        const Neighborhood& around) const;
  [[nodiscard]] double drift(const Rows& sample, double sigma) const;

  Grid grid_;
  Neighbors units_;
};

/// The length of the seed along its first coordinate over that along its second, measured on a
/// trial grid, which works for any chart.
double seed_aspect(Grid::Topology topology, const Rows& sample, const Matrix& shares);

}  // namespace uncrease::detail
