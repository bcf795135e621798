// Laying a grid over a seed's coordinates.
#pragma once

#include <vector>

#include "numeric/kernel_types.hpp"
#include "numeric/workers.hpp"
#include "uncrease/som.hpp"

namespace uncrease::detail {

/// Half the grid's side, which a random start needs, would erase the order of any other.
inline constexpr double kOrderedSigma = 1.5;

Index nearest_count(double value);

/// Each coordinate as a share of its inner range, in two rows; without a range, 1/2.
Matrix range_shares(MatrixView coordinates);

class Layout {
 public:
  /// `across` and `down` hold each sample row's shares of the width and of the height.
  Layout(const Grid& grid, const Matrix& sample, const double* across, const double* down,
         Workers& workers);

  /// Smoothed local means. Units far from every row take them from ever wider neighbourhoods.
  [[nodiscard]] Matrix prototypes(double sigma) const;
  /// The widest neighbourhood that does not pull one layer of a fold into the next.
  [[nodiscard]] double safe_sigma() const;
  /// Spreads the units over the sample with a few batch Kohonen epochs, from `sigma` down.
  void settle(Matrix& prototypes, double sigma) const;

 private:
  [[nodiscard]] double drift(double sigma) const;

  Grid grid_;
  const Matrix& sample_;
  Workers& workers_;
  std::vector<Node> units_;  // where the seed puts each row
  Matrix sums_;
};

/// The length of the seed along its first coordinate over that along its second, measured on a
/// trial grid, which works for any chart.
double seed_aspect(Grid::Topology topology, const Matrix& sample, const Matrix& shares,
                   Workers& workers);

}  // namespace uncrease::detail
