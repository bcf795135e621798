#include "prototypes/maps/start.hpp"

#include <cmath>

#include "embedding/seeds.hpp"
#include "numeric/checks.hpp"
#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/coupled.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/maps/layout.hpp"
#include "prototypes/maps/seed_sample.hpp"
#include "spaces/columns.hpp"

namespace uncrease {
namespace detail {
namespace {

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

// The chart that fits the topology. A side of one unit takes no coordinate.
Chart chart_for(const MapOptions& options) {
  const bool columns = options.grid_width != 1;
  const Index dim = columns && options.grid_height != 1 ? 2 : 1;
  if (options.topology == Grid::Topology::torus) return {Chart::Kind::torus, dim};
  const bool round = options.topology == Grid::Topology::cylinder && columns;
  return {round ? Chart::Kind::periodic : Chart::Kind::flat, dim};
}

// Spreads the units over the sample with a few batch Kohonen epochs, from `sigma` down.
Matrix settled(Matrix frames, const Grid& grid, double sigma, const Rows& sample) {
  const Plan plan{
      {Coupling::Rule::kohonen, 1, grid}, {sigma, kLadder.back()}, {1, 1}, Algorithm::batch};
  const Training training{10};
  CoupledLearner learner(sample, std::move(frames), plan, {training, nullptr, sample.workers});
  for (Index epoch = 0; epoch < learner.epochs.count(); ++epoch) learner.train(epoch);
  return std::move(learner.state.frames);
}

MapStart seeded_start(const Rows& rows, const MapOptions& options) {
  Workers& workers = rows.workers;
  const Rows sample = spread_sample(rows);
  const Chart chart = chart_for(options);
  const Vector means = rows.has_gaps() ? frame_means(rows) : Vector(rows.dims());
  const Matrix points = stand_in(sample, means);
  const Space space = rows.traits().flat ? Space() : options.space;
  bool intrinsic = options.init != MapInit::pca;
  Seed seed;
  if (options.init == MapInit::automatic && rows.traits().flat) {
    auto [race, winner] = run_race(points, chart, workers);
    intrinsic = race.intrinsic_wins;
    seed = std::move(winner);
  } else {
    seed = seed_charts(points, {chart}, intrinsic, workers, space);
  }
  const Rows trial("X", points, space, workers);
  const Matrix shares = range_shares(seed.charts[0]);
  // A trial grid would cut the corners of a tight fold, whose true lengths the seed has at hand.
  const bool measured = seed.along_data && chart.kind == Chart::Kind::flat && chart.dim == 2 &&
                        std::min(seed.lengths[0], seed.lengths[1]) > 0;
  const double aspect =
      measured ? seed.lengths[0] / seed.lengths[1] : seed_aspect(options.topology, trial, shares);
  const Grid grid = choose_grid(options, size_of(rows.counted()), aspect);
  // The long side follows the long coordinate, unless only the columns go round.
  const bool turned = chart.dim == 1 ? options.grid_width == 1
                                     : chart.kind != Chart::Kind::periodic &&
                                           (grid.height > grid.width) != (aspect < 1);
  const Layout layout(grid, shares.row(turned ? 1 : 0), shares.row(turned ? 0 : 1), shares.cols);
  const double sigma = layout.safe_sigma(trial);
  MapStart start{layout.frames(sample, std::min(sigma, 1.0), means), grid,
                 intrinsic ? MapInit::intrinsic : MapInit::pca, sigma};
  if (options.heskes) {
    // At a wide sigma Heskes's rule favours the border, and inner units that fall idle stay idle.
    start.prototypes = settled(std::move(start.prototypes), grid, sigma, sample);
    start.sigma = std::min(sigma, kHeskesSigma);
  }
  return start;
}

}  // namespace

Rows map_rows(SampleView X, const MapOptions& options, Workers& workers) {
  const MatrixView given = options.init == MapInit::given ? options.given : MatrixView();
  Rows rows = training_rows(X, given, options.space, workers);
  check_rule(rule_of(options), rows.traits());
  if (options.init == MapInit::pca && !rows.traits().flat) {
    refuse("init='pca' needs a flat metric; a manifold takes the geodesic seed");
  }
  return rows;
}

MapStart start_map(const Rows& rows, const MapOptions& options) {
  if (options.init == MapInit::given) {
    const Grid grid = grid_of_given(options);
    return {frames_for(options.given, rows), grid, MapInit::given, kOrderedSigma};
  }
  const Grid square =
      choose_grid(options, size_of(rows.counted()), 1);  // which checks the sides early
  if (options.init != MapInit::random) return seeded_start(rows, options);
  return {starting_frames(rows, square.units(), options.training.random_seed), square,
          MapInit::random, static_cast<double>(std::max(square.height, square.width)) / 2};
}

}  // namespace detail

MapStart map_start(SampleView X, const MapOptions& options, const Execution& execution) {
  detail::Workers workers(execution);
  const detail::Rows rows = detail::map_rows(X, options, workers);
  MapStart start = detail::start_map(rows, options);
  start.prototypes = rows.boundary.points_of(start.prototypes);
  return start;
}

}  // namespace uncrease
