#include "prototypes/map_layout.hpp"

#include <array>
#include <cmath>

#include "embedding/charts.hpp"
#include "numeric/sums.hpp"
#include "prototypes/grid.hpp"
#include "prototypes/neighborhood.hpp"
#include "prototypes/schedule.hpp"
#include "prototypes/winners.hpp"

namespace uncrease::detail {

namespace {

constexpr std::array kLadder{2.1, kOrderedSigma, 1.05, 0.75, 0.5};

}  // namespace

Index nearest_count(double value) {
  return std::max<Index>(1, static_cast<Index>(std::floor(value + 0.5)));
}

Matrix range_shares(MatrixView coordinates) {
  const Index n = coordinates.rows;
  Matrix shares(2, n);
  std::fill(shares.values.begin(), shares.values.end(), 0.5);
  for (Index c = 0; c < coordinates.cols; ++c) {
    const auto [low, high] = inner_range(coordinates, c);
    if (high == low) continue;
    for (Index r = 0; r < n; ++r) {
      shares(c, r) = std::clamp((coordinates(r, c) - low) / (high - low), 0.0, 1 - 0x1p-30);
    }
  }
  return shares;
}

Layout::Layout(const Grid& grid, const Matrix& sample, const double* across, const double* down,
               Workers& workers)
    : grid_(grid), sample_(sample), workers_(workers), units_(sample.rows) {
  for (Index r = 0; r < sample.rows; ++r) {
    const auto row = static_cast<Index>(down[r] * static_cast<double>(grid.height));
    const auto column = static_cast<Index>(across[r] * static_cast<double>(grid.width));
    units_[r] = static_cast<Node>(row * grid.width + column);
  }
  sums_ = sum_by_unit({sample}, units_.data(), grid.units(), workers);
}

Matrix Layout::prototypes(double sigma) const {
  const Index count = grid_.units();
  Matrix means(count, sample_.cols);
  std::vector<bool> placed(count);
  sigma =
      std::max(sigma, std::sqrt(static_cast<double>(count) / static_cast<double>(sample_.rows)));
  for (; std::find(placed.begin(), placed.end(), false) != placed.end(); sigma *= 2) {
    const Matrix smoothed = Neighborhood(grid_, sigma).smooth(sums_, workers_);
    for (Index unit = 0; unit < count; ++unit) {
      if (placed[unit] || smoothed(unit, 0) == 0) continue;
      placed[unit] = true;
      for (Index f = 0; f < means.cols; ++f)
        means(unit, f) = smoothed(unit, f + 1) / smoothed(unit, 0);
    }
  }
  return means;
}

// The mean squared grid distance from where the seed puts a row to the unit that wins it.
double Layout::drift(double sigma) const {
  const Neighbors found =
      WinnerSearch({sample_}, grid_.units(), workers_).winners(prototypes(sigma), {});
  Index total = 0;
  for (Index r = 0; r < sample_.rows; ++r)
    total += four_squared_distance(grid_, units_[r], found.indices[r]);
  return static_cast<double>(total) / static_cast<double>(4 * sample_.rows);
}

// The drift creeps up with sigma, and leaps where rows go to another layer. Training smooths more
// than one pass does, so a sigma is safe if the next wider one does not leap.
double Layout::safe_sigma() const {
  const double least = drift(kLadder.back());
  if (least > 4) return kOrderedSigma;  // the rows form no sheet, so there is no fold to keep
  const double limit = 2 + 3 * least;
  for (std::size_t step = 1; step + 1 < kLadder.size(); ++step) {
    if (drift(kLadder[step - 1]) <= limit) return kLadder[step];
  }
  return kLadder.back();
}

void Layout::settle(Matrix& prototypes, double sigma) const {
  constexpr Index kEpochs = 10;
  const WinnerSearch search({sample_}, grid_.units(), workers_);
  for (Index epoch = 0; epoch < kEpochs; ++epoch) {
    const Neighbors found = search.winners(prototypes, {});
    const Matrix sums = sum_by_unit(search.rows, found.indices.data(), grid_.units(), workers_);
    const Neighborhood neighborhood(grid_, Schedule{sigma, kLadder.back()}.at(epoch, kEpochs - 1));
    move_to_means(prototypes, neighborhood.smooth(sums, workers_), Vector(grid_.units()), 1);
  }
}

double seed_aspect(Grid::Topology topology, const Matrix& sample, const Matrix& shares,
                   Workers& workers) {
  // About 8 rows a unit: fewer would measure noise, and more would cut the corners of folds.
  const Index side =
      std::max<Index>(4, nearest_count(std::sqrt(static_cast<double>(sample.rows) / 8)));
  const Grid trial{side, side, Grid::Lattice::rectangular, topology};
  const Matrix prototypes =
      Layout(trial, sample, shares.row(0), shares.row(1), workers).prototypes(0.7);
  const auto length = [&](Index step, Index other_step) {
    double sum = 0;
    for (Index i = 0; i < side * (side - 1); ++i) {
      const Index unit = i / side * step + i % side * other_step;
      sum += std::sqrt(
          squared_distance(prototypes.row(unit), prototypes.row(unit + step), sample.cols));
    }
    return sum;
  };
  const double across = length(1, side);
  const double down = length(side, 1);
  // Rounding in the means must not pass for a length.
  const double noise =
      1e-12 * largest_magnitude(sample.row(0), sample.rows * sample.cols) + 0x1p-900;
  return (across + noise) / (down + noise);
}

}  // namespace uncrease::detail
