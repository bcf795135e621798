#include "prototypes/map_start.hpp"

#include <cmath>

#include "embedding/seeds.hpp"
#include "numeric/checks.hpp"
#include "prototypes/grid.hpp"
#include "prototypes/neighborhood.hpp"
#include "prototypes/training.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kMostSeedRows = 4000;

Index nearest_count(double value) {
  return std::max<Index>(1, static_cast<Index>(std::floor(value + 0.5)));
}

// Sides left out give about 5 sqrt(n) units, with width / height near `aspect`.
Grid choose_grid(const MapOptions& options, Index n, double aspect) {
  Grid grid{options.grid_height.value_or(1), options.grid_width.value_or(1), options.lattice,
            options.topology};
  check_grid(grid);
  const double units = 5 * std::sqrt(static_cast<double>(n));
  if (!options.grid_height) {
    const double pitch = is_hexagonal(grid) ? std::sqrt(0.75) : 1;
    grid.height =
        nearest_count(options.grid_width ? units / static_cast<double>(grid.width)
                                         : std::min(std::sqrt(units / aspect / pitch), units));
    if (is_hexagonal(grid) && grid.topology == Grid::Topology::torus)
      grid.height += grid.height % 2;
  }
  if (!options.grid_width) grid.width = nearest_count(units / static_cast<double>(grid.height));
  return grid;
}

Grid grid_of_given(const MapOptions& options) {
  if (!options.grid_height && !options.grid_width) {
    refuse("starting prototypes need grid_height or grid_width");
  }
  const auto other = [&](std::optional<Index> side) {
    return std::max<Index>(1, options.given.rows / std::max<Index>(1, side.value_or(1)));
  };
  const Grid grid{options.grid_height.value_or(other(options.grid_width)),
                  options.grid_width.value_or(other(options.grid_height)), options.lattice,
                  options.topology};
  check_grid(grid, options.given);
  return grid;
}

// One row from each of equally long stretches. Fixed strides could fall in step with the data.
Indices spread_rows(Index n) {
  const Index count = std::min(n, kMostSeedRows);
  const Vector draws = random_uniform(0, 0, count);
  Indices rows(count);
  for (Index i = 0; i < count; ++i) {
    const Index first = i * n / count;
    const Index length = (i + 1) * n / count - first;
    rows[i] = first + static_cast<Index>(draws[i] * static_cast<double>(length));
  }
  return rows;
}

// The chart that fits the topology. A side of one unit takes no coordinate.
Chart chart_for(const MapOptions& options) {
  const bool columns = options.grid_width != 1;
  const Index dim = columns && options.grid_height != 1 ? 2 : 1;
  if (options.topology == Grid::Topology::torus) return {Chart::Kind::torus, dim};
  const bool round = options.topology == Grid::Topology::cylinder && columns;
  return {round ? Chart::Kind::periodic : Chart::Kind::flat, dim};
}

// Each coordinate as a share of its range, in two rows; a missing or constant one is all 1/2. The
// range ends a little past the outer hundredths, so that an outlier squeezes nothing.
Matrix range_shares(MatrixView coordinates) {
  const Index n = coordinates.rows;
  Matrix shares(2, n);
  std::fill(shares.values.begin(), shares.values.end(), 0.5);
  const Matrix columns = transposed(coordinates);
  for (Index c = 0; c < columns.rows; ++c) {
    Vector sorted(columns.row(c), columns.row(c + 1));
    std::sort(sorted.begin(), sorted.end());
    const double margin = (sorted[n - 1 - n / 100] - sorted[n / 100]) / 8;
    const double low = std::max(sorted.front(), sorted[n / 100] - margin);
    const double high = std::min(sorted.back(), sorted[n - 1 - n / 100] + margin);
    if (high == low) continue;
    for (Index r = 0; r < n; ++r) {
      shares(c, r) = std::clamp((columns(c, r) - low) / (high - low), 0.0, 1 - 0x1p-30);
    }
  }
  return shares;
}

// Smoothed local means. Units far from every row take them from ever wider neighbourhoods.
Matrix lay_grid(const Grid& grid, const Matrix& sample, const double* across, const double* down,
                Workers& workers) {
  std::vector<Node> units(sample.rows);
  for (Index r = 0; r < sample.rows; ++r) {
    const auto row = static_cast<Index>(down[r] * static_cast<double>(grid.height));
    const auto column = static_cast<Index>(across[r] * static_cast<double>(grid.width));
    units[r] = static_cast<Node>(row * grid.width + column);
  }
  const Matrix sums = sum_by_unit({sample}, units.data(), grid.units(), workers);
  Matrix prototypes(grid.units(), sample.cols);
  std::vector<bool> placed(grid.units());
  double sigma = std::max(
      1.0, std::sqrt(static_cast<double>(grid.units()) / static_cast<double>(sample.rows)));
  for (; std::find(placed.begin(), placed.end(), false) != placed.end(); sigma *= 2) {
    const Matrix smoothed = Neighborhood(grid, sigma).smooth(sums, workers);
    for (Index unit = 0; unit < grid.units(); ++unit) {
      if (placed[unit] || smoothed(unit, 0) == 0) continue;
      placed[unit] = true;
      for (Index f = 0; f < sample.cols; ++f) {
        prototypes(unit, f) = smoothed(unit, f + 1) / smoothed(unit, 0);
      }
    }
  }
  return prototypes;
}

// The length of the seed along its first coordinate over that along its second, measured on a
// trial grid, which works for any chart.
double seed_aspect(Grid::Topology topology, const Matrix& sample, const Matrix& shares,
                   Workers& workers) {
  // About 8 rows a unit: fewer would measure noise, and more would cut the corners of folds.
  const Index side =
      std::max<Index>(4, nearest_count(std::sqrt(static_cast<double>(sample.rows) / 8)));
  const Grid trial{side, side, Grid::Lattice::rectangular, topology};
  const Matrix prototypes = lay_grid(trial, sample, shares.row(0), shares.row(1), workers);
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

MapStart seeded_start(const ScaledRows& rows, const MapOptions& options, Workers& workers) {
  const Matrix sample = rows.take(spread_rows(rows.rows()));
  const Chart chart = chart_for(options);
  bool intrinsic = options.init == MapInit::intrinsic;
  Matrix coordinates;
  if (options.init == MapInit::automatic) {
    Race race = run_race(sample, chart, workers);
    intrinsic = race.intrinsic_wins;
    coordinates = std::move(race.coords);
  } else {
    coordinates = seed_charts(sample, {chart}, intrinsic, workers)[0];
  }
  const Matrix shares = range_shares(coordinates);
  const double aspect = seed_aspect(options.topology, sample, shares, workers);
  const Grid grid = choose_grid(options, rows.rows(), aspect);
  // The long side follows the long coordinate, unless only the columns go round.
  const bool turned = chart.dim == 1 ? options.grid_width == 1
                                     : chart.kind != Chart::Kind::periodic &&
                                           (grid.height > grid.width) != (aspect < 1);
  return {lay_grid(grid, sample, shares.row(turned ? 1 : 0), shares.row(turned ? 0 : 1), workers),
          grid, intrinsic ? MapInit::intrinsic : MapInit::pca};
}

}  // namespace

ScaledRows map_rows(SampleView X, const MapOptions& options, Workers& workers) {
  const MatrixView given = options.init == MapInit::given ? options.given : MatrixView();
  return training_rows(X, "init", given, {}, workers);
}

MapStart start_map(const ScaledRows& rows, const MapOptions& options, Workers& workers) {
  if (options.init == MapInit::given) {
    return {scaled_copy(options.given, rows.scale), grid_of_given(options), MapInit::given};
  }
  const Grid square = choose_grid(options, rows.rows(), 1);  // which checks the sides early
  if (options.init != MapInit::random) return seeded_start(rows, options, workers);
  return {starting_rows(rows, square.units(), options.training.random_seed), square,
          MapInit::random};
}

}  // namespace detail

MapStart map_start(SampleView X, const MapOptions& options, const Execution& execution) {
  detail::Workers workers(execution);
  const detail::ScaledRows rows = detail::map_rows(X, options, workers);
  MapStart start = detail::start_map(rows, options, workers);
  detail::unscale(start.prototypes.values, rows.scale);
  return start;
}

}  // namespace uncrease
