#include "prototypes/map_start.hpp"

#include <cmath>

#include "embedding/seeds.hpp"
#include "numeric/checks.hpp"
#include "prototypes/grid.hpp"
#include "prototypes/map_layout.hpp"
#include "prototypes/training.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kMostSeedRows = 4000;
constexpr double kHeskesSigma = 0.65;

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

MapStart seeded_start(const ScaledRows& rows, const MapOptions& options, Workers& workers) {
  const Matrix sample = rows.take(spread_rows(rows.rows()));
  const Chart chart = chart_for(options);
  bool intrinsic = options.init == MapInit::intrinsic;
  Seed seed;
  if (options.init == MapInit::automatic) {
    auto [race, winner] = run_race(sample, chart, workers);
    intrinsic = race.intrinsic_wins;
    seed = std::move(winner);
  } else {
    seed = seed_charts(sample, {chart}, intrinsic, workers);
  }
  const Matrix shares = range_shares(seed.charts[0]);
  // A trial grid would cut the corners of a tight fold, whose true lengths the seed has at hand.
  const bool measured = seed.along_data && chart.kind == Chart::Kind::flat && chart.dim == 2 &&
                        std::min(seed.lengths[0], seed.lengths[1]) > 0;
  const double aspect = measured ? seed.lengths[0] / seed.lengths[1]
                                 : seed_aspect(options.topology, sample, shares, workers);
  const Grid grid = choose_grid(options, rows.rows(), aspect);
  // The long side follows the long coordinate, unless only the columns go round.
  const bool turned = chart.dim == 1 ? options.grid_width == 1
                                     : chart.kind != Chart::Kind::periodic &&
                                           (grid.height > grid.width) != (aspect < 1);
  const Layout layout(grid, sample, shares.row(turned ? 1 : 0), shares.row(turned ? 0 : 1),
                      workers);
  const double sigma = layout.safe_sigma();
  MapStart start{layout.prototypes(std::min(sigma, 1.0)), grid,
                 intrinsic ? MapInit::intrinsic : MapInit::pca, sigma};
  if (options.heskes) {
    // At a wide sigma Heskes's rule favours the border, and inner units that fall idle stay idle.
    layout.settle(start.prototypes, sigma);
    start.sigma = std::min(sigma, kHeskesSigma);
  }
  return start;
}

}  // namespace

ScaledRows map_rows(SampleView X, const MapOptions& options, Workers& workers) {
  const MatrixView given = options.init == MapInit::given ? options.given : MatrixView();
  return training_rows(X, "init", given, {}, workers);
}

MapStart start_map(const ScaledRows& rows, const MapOptions& options, Workers& workers) {
  if (options.init == MapInit::given) {
    return {scaled_copy(options.given, rows.scale), grid_of_given(options), MapInit::given,
            kOrderedSigma};
  }
  const Grid square = choose_grid(options, rows.rows(), 1);  // which checks the sides early
  if (options.init != MapInit::random) return seeded_start(rows, options, workers);
  return {starting_rows(rows, square.units(), options.training.random_seed), square,
          MapInit::random, static_cast<double>(std::max(square.height, square.width)) / 2};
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
