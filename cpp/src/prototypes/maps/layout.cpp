#include "prototypes/maps/layout.hpp"

#include <cmath>

#include "embedding/charts.hpp"
#include "numeric/sums.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/engine/statistics.hpp"

namespace uncrease::detail {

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

Layout::Layout(const Grid& grid, const double* across, const double* down, Index rows)
    : grid_(grid), units_(rows, 1) {
  for (Index r = 0; r < rows; ++r) {
    const auto row = static_cast<Index>(down[r] * static_cast<double>(grid.height));
    const auto column = static_cast<Index>(across[r] * static_cast<double>(grid.width));
    units_.indices[r] = static_cast<Node>(row * grid.width + column);
    units_.keys[r] = 0;
  }
}

Matrix Layout::frames(const Rows& sample, double sigma, const Vector& unseen) const {
  const Index count = grid_.units();
  Matrix result = take_rows(sample.take({0}), Indices(count));
  sigma =
      std::max(sigma, std::sqrt(static_cast<double>(count) / static_cast<double>(sample.size())));
  for (Indices free = first_indices(count); !free.empty(); sigma *= 2) {
    const Neighborhood around(grid_, sigma);
    const Vector masses = sample.traits().flat
                              ? place_at_means(result, free, sample, around, unseen)
                              : place_by_steps(result, free, sample, around);
    const auto placed = [&](Index unit) { return masses[unit] > 0; };
    free.erase(std::remove_if(free.begin(), free.end(), placed), free.end());
  }
  return result;
}

Vector Layout::place_at_means(Matrix& frames, const Indices& free, const Rows& sample,
                              const Neighborhood& around, const Vector& unseen) const {
  const bool gaps = sample.has_gaps();
  const Statistics own = sum_by_winner(sample, units_, frames.rows, {frames.cols, gaps});
  const Matrix masses = around.smooth({own.masses.data(), frames.rows, 1}, sample.workers);
  const Matrix observed = gaps ? around.smooth(own.observed, sample.workers) : Matrix();
  Matrix means = around.smooth(own.sums, sample.workers);
  Indices placed;
  for (const Index unit : free) {
    if (masses(unit, 0) == 0) continue;
    placed.push_back(unit);
    for (Index f = 0; f < frames.cols; ++f) {
      const double seen = gaps ? observed(unit, f) : masses(unit, 0);
      means(unit, f) = seen > 0 ? means(unit, f) / seen : unseen[f];
      frames(unit, f) = 0;
    }
  }
  sample.metric().exps(frames, placed, means);
  return masses.values;
}

// Running means along geodesics (Sturm, 2003), which need no start of their own.
Vector Layout::place_by_steps(Matrix& frames, const Indices& free, const Rows& sample,
                              const Neighborhood& around) const {
  const Frames moving = sample.metric().arrange(frames);
  Vector masses(frames.rows);
  Vector shares(frames.rows);
  Vector rates(padded(frames.rows));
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
  frames = moving.matrix();
  return masses;
}

// The mean squared grid distance from where the seed puts a row to the unit that wins it.
double Layout::drift(const Rows& sample, double sigma) const {
  const Neighbors found = nearest_of(frames(sample, sigma), sample, 1);
  Index total = 0;
  for (Index r = 0; r < found.rows; ++r) {
    total += four_squared_distance(grid_, units_.indices[r], found.indices[r]);
  }
  return static_cast<double>(total) / static_cast<double>(4 * found.rows);
}

// The drift creeps up with sigma, and leaps where rows go to another layer. Training smooths more
// than one pass does, so a sigma is safe if the next wider one does not leap.
double Layout::safe_sigma(const Rows& sample) const {
  const double least = drift(sample, kLadder.back());
  if (least > 4) return kOrderedSigma;  // the rows form no sheet, so there is no fold to keep
  const double limit = 2 + 3 * least;
  for (std::size_t step = 1; step + 1 < kLadder.size(); ++step) {
    if (drift(sample, kLadder[step - 1]) <= limit) return kLadder[step];
  }
  return kLadder.back();
}

double seed_aspect(Grid::Topology topology, const Rows& sample, const Matrix& shares) {
  // About 8 rows a unit: fewer would measure noise, and more would cut the corners of folds.
  const Index side =
      std::max<Index>(4, nearest_count(std::sqrt(static_cast<double>(sample.size()) / 8)));
  const Grid trial{side, side, Grid::Lattice::rectangular, topology};
  const Matrix frames =
      Layout(trial, shares.row(0), shares.row(1), shares.cols).frames(sample, 0.7);
  const auto length = [&](Index step, Index other_step) {
    double sum = 0;
    for (Index i = 0; i < side * (side - 1); ++i) {
      const Index unit = i / side * step + i % side * other_step;
      sum += sample.metric().distance(frames, unit, unit + step);
    }
    return sum;
  };
  const double across = length(1, side);
  const double down = length(side, 1);
  // Rounding in the means must not pass for a length.
  const double noise =
      1e-12 * largest_magnitude(frames.row(0), frames.rows * frames.cols) + 0x1p-900;
  return (across + noise) / (down + noise);
}

}  // namespace uncrease::detail
