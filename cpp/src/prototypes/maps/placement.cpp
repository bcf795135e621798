#include "prototypes/maps/placement.hpp"

#include <cmath>

#include "embedding/charts.hpp"
#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"
#include "prototypes/engine/statistics.hpp"

namespace uncrease::detail {

constexpr double kBelowOne = 1 - 0x1p-30;  // keeps floor(fraction * side) inside the grid
// On the trial grid, fewer rows per unit would measure noise, and more would cut across folds.
constexpr double kRowsPerUnit = 8;
constexpr double kTrialSigma = 0.7;  // heuristic: light smoothing of the trial grid

Index nearest_count(double value) {
  return std::max<Index>(1, static_cast<Index>(std::floor(value + 0.5)));
}

Matrix range_fractions(MatrixView coordinates) {
  const Index n = coordinates.rows;
  Matrix shares(2, n);
  std::fill(shares.values.begin(), shares.values.end(), 0.5);
  for (Index c = 0; c < coordinates.cols; ++c) {
    const auto [low, high] = inner_range(coordinates, c);
    if (high == low) continue;
    for (Index r = 0; r < n; ++r) {
      shares(c, r) = std::clamp((coordinates(r, c) - low) / (high - low), 0.0, kBelowOne);
    }
  }
  return shares;
}

Placement::Placement(const Grid& grid, const Indices& units)
    : grid_(grid), units_(size_of(units), 1) {
  std::copy(units.begin(), units.end(), units_.indices.data());
  std::fill_n(units_.rdists.data(), units_.rows, 0.0);
}

Matrix Placement::prototypes(const Rows& sample, double sigma, const Vector& fallback) const {
  const Index count = grid_.units();
  Matrix result = take_rows(sample.take({0}), Indices(count));
  sigma =
      std::max(sigma, std::sqrt(static_cast<double>(count) / static_cast<double>(sample.size())));
  for (Indices free = first_indices(count); !free.empty(); sigma *= 2) {
    const Neighborhood around(grid_, sigma);
    const Vector masses = sample.traits().flat
                              ? place_at_means(result, free, sample, around, fallback)
                              : place_by_steps(result, free, sample, around);
    const auto placed = [&](Index unit) { return masses[unit] > 0; };
    free.erase(std::remove_if(free.begin(), free.end(), placed), free.end());
  }
  return result;
}

Vector Placement::place_at_means(Matrix& encoded, const Indices& free, const Rows& sample,
                                 const Neighborhood& around, const Vector& fallback) const {
  const bool missing = sample.has_missing();
  const Statistics own =
      sum_by_winner(sample, {units_}, encoded.rows, {encoded.cols, missing ? encoded.cols : 0});
  const Matrix masses = around.smooth({own.masses.data(), encoded.rows, 1}, sample.workers);
  const Matrix observed = missing ? around.smooth(own.observed, sample.workers) : Matrix();
  Matrix means = around.smooth(own.sums, sample.workers);
  Indices placed;
  for (const Index unit : free) {
    if (masses(unit, 0) == 0) continue;
    placed.push_back(unit);
    for (Index f = 0; f < encoded.cols; ++f) {
      const double seen = missing ? observed(unit, f) : masses(unit, 0);
      means(unit, f) = seen > 0 ? means(unit, f) / seen : fallback[f];
      encoded(unit, f) = 0;
    }
  }
  sample.metric().exps(encoded, placed, means);
  return masses.values;
}

// Computes running means along geodesics (Sturm, 2003), which need no initial guess.
Vector Placement::place_by_steps(Matrix& encoded, const Indices& free, const Rows& sample,
                                 const Neighborhood& around) const {
  const PackedPoints moving = sample.metric().arrange(encoded);
  Vector masses(encoded.rows);
  Vector shares(encoded.rows);
  Vector rates(padded(encoded.rows));
  Vector scratch;
  for (Index r = 0; r < sample.size(); ++r) {
    sample.workers.poll();
    around.fill(units_.indices[r], sample.weight(r), shares.data());
    for (const Index unit : free) {
      masses[unit] += shares[unit];
      rates[unit] = masses[unit] > 0 ? shares[unit] / masses[unit] : 0;
    }
    sample.metric().pull(moving, sample.read(r, r + 1, scratch).data, rates.data());
  }
  encoded = moving.matrix();
  return masses;
}

Placement placement_of(const Grid& grid, const double* across, const double* down, Index rows) {
  Indices units(rows);
  for (Index r = 0; r < rows; ++r) {
    const auto row = static_cast<Index>(down[r] * static_cast<double>(grid.height));
    units[r] = row * grid.width + static_cast<Index>(across[r] * static_cast<double>(grid.width));
  }
  return {grid, units};
}

double seed_aspect(Grid::Topology topology, const Rows& sample, const Matrix& shares) {
  const Index side = std::max<Index>(
      4, nearest_count(std::sqrt(static_cast<double>(sample.size()) / kRowsPerUnit)));
  const Grid trial{side, side, Grid::Lattice::rectangular, topology};
  const Matrix encoded = placement_of(trial, shares.row(0), shares.row(1), shares.cols)
                             .prototypes(sample, kTrialSigma);
  const auto length = [&](Index step, Index other_step) {
    double sum = 0;
    for (Index i = 0; i < side * (side - 1); ++i) {
      const Index unit = i / side * step + i % side * other_step;
      sum += sample.metric().distance(encoded, unit, unit + step);
    }
    return sum;
  };
  const double across = length(1, side);
  const double down = length(side, 1);
  // Add a floor, so that rounding error in the means is not mistaken for a length.
  const double noise =
      1e-12 * largest_magnitude(encoded.row(0), encoded.rows * encoded.cols) + 0x1p-900;
  return (across + noise) / (down + noise);
}

}  // namespace uncrease::detail
