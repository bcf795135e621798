#include "prototypes/maps/start.hpp"

#include <cmath>

#include "embedding/seeds.hpp"
#include "graph/neighbor_graph.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/coupling.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/engine/training.hpp"
#include "prototypes/maps/initial_sigma.hpp"
#include "prototypes/maps/inliers.hpp"
#include "prototypes/maps/placement.hpp"
#include "shape/shape.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr double kUnitsPerRoot = 5;  // the usual rule of thumb for the size of a map

// The space of the rows that dense_proxy gives.
Space proxy_space(const SeedSample& taken, const MapOptions& options) {
  return taken.rows.traits().flat ? Space() : options.space;
}

// Sets the topology from the shape of the sample, if the user has left it open.
MapOptions with_topology(MapOptions options, const SeedSample& taken, const Vector& means) {
  if (options.topology) return options;
  const Matrix points = dense_proxy(taken.rows, means);
  const NeighborGraph graph = unsearched(points, proxy_space(taken, options));
  const Chart::Kind kind = chart_of(find_shape(graph, {}, taken.rows.workers)).kind;
  options.topology = kind == Chart::Kind::torus      ? Grid::Topology::torus
                     : kind == Chart::Kind::periodic ? Grid::Topology::cylinder
                                                     : Grid::Topology::plane;
  return options;
}

Grid::Topology topology_of(const MapOptions& options) {
  return options.topology.value_or(Grid::Topology::plane);
}

// Chooses omitted sides to give about 5 sqrt(n) units, with width / height near `aspect`.
Grid choose_grid(const MapOptions& options, Index n, double aspect) {
  Grid grid{options.grid_height.value_or(1), options.grid_width.value_or(1), options.lattice,
            topology_of(options)};
  check_grid(grid);
  const double units = kUnitsPerRoot * std::sqrt(static_cast<double>(n));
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
                  topology_of(options)};
  check_grid(grid, options.given);
  return grid;
}

// Returns the chart for the grid's topology. A side of length 1 needs no coordinate.
Chart chart_for(const MapOptions& options) {
  const bool columns = options.grid_width != 1;
  const Index dim = columns && options.grid_height != 1 ? 2 : 1;
  if (options.topology == Grid::Topology::torus) return {Chart::Kind::torus, dim};
  const bool round = options.topology == Grid::Topology::cylinder && columns;
  return {round ? Chart::Kind::periodic : Chart::Kind::flat, dim};
}

Indices inlier_rows(const Matrix& points, const Space& space, Workers& workers) {
  const Rows rows("X", points, space, workers);
  Vector scratch;
  const Inliers inliers = find_inliers(rows, rows.read(0, rows.size(), scratch));
  const Vector rdists = inliers.rdists(rows);
  Indices inlying;
  for (Index r = 0; r < rows.size(); ++r) {
    if (rdists[r] <= inliers.limit) inlying.push_back(r);
  }
  return inlying;
}

MapStart seeded_start(const SeedSample& taken, const Vector& means, const MapOptions& options) {
  Workers& workers = taken.rows.workers;
  const Chart chart = chart_for(options);
  const bool flat = taken.rows.traits().flat;
  const Space space = proxy_space(taken, options);
  Matrix points = dense_proxy(taken.rows, means);
  const Indices inlying = inlier_rows(points, space, workers);
  const Rows sample = taken.rows.subset(inlying);
  if (size_of(inlying) < points.rows) points = take_rows(points, inlying);
  bool intrinsic = options.init != MapInit::pca;
  Seed seed;
  if (options.init == MapInit::automatic && flat) {
    auto [race, winner] = run_race(points, chart, workers);
    intrinsic = race.intrinsic_wins;
    seed = std::move(winner);
  } else {
    seed = seed_charts(points, {chart}, intrinsic, workers, space);
  }
  const Rows trial("X", points, space, workers);
  const Matrix shares = range_fractions(seed.charts[0]);
  // Prefer the seed's geodesic lengths, since a trial grid would cut the corners of a tight fold.
  const bool measured = seed.along_data && chart.kind == Chart::Kind::flat && chart.dim == 2 &&
                        std::min(seed.lengths[0], seed.lengths[1]) > 0;
  const double aspect = measured ? seed.lengths[0] / seed.lengths[1]
                                 : seed_aspect(topology_of(options), trial, shares);
  const Grid grid = choose_grid(options, taken.distinct, aspect);
  // Align the grid's long side with the longer coordinate, unless only the columns wrap around.
  const bool turned = chart.dim == 1 ? options.grid_width == 1
                                     : chart.kind != Chart::Kind::periodic &&
                                           (grid.height > grid.width) != (aspect < 1);
  const Placement placement =
      placement_of(grid, shares.row(turned ? 1 : 0), shares.row(turned ? 0 : 1), shares.cols);
  const InitialSchedule initial =
      initial_schedule(placement.prototypes(trial, kSigmas.back()), grid, trial, {});
  return {placement.prototypes(sample, std::min(initial.sigma, 1.0), means), grid,
          intrinsic ? MapInit::intrinsic : MapInit::pca, initial.sigma, initial.rate};
}

}  // namespace

MapStart start_map(const Population& population, const SeedSample& taken, const MapOptions& asked) {
  const Rows& rows = population.rows();
  const Vector means = population.means();
  const MapOptions options = with_topology(asked, taken, means);
  check_rule(rule_of(options), rows.traits());
  if (options.init == MapInit::pca && !rows.traits().flat) {
    refuse("init='pca' needs a flat metric; a manifold takes the geodesic seed");
  }
  const bool given = options.init == MapInit::given;
  const Grid grid = given ? grid_of_given(options) : choose_grid(options, taken.distinct, 1);
  if (!given && options.init != MapInit::random) return seeded_start(taken, means, options);
  Matrix encoded = given ? encode_prototypes(options.given, rows)
                         : random_start(population, grid.units(), options.training.random_seed);
  const InitialSchedule initial = initial_schedule(encoded, grid, taken.rows, means);
  return {std::move(encoded), grid, options.init, initial.sigma, initial.rate};
}

}  // namespace detail

MapStart map_start(SampleView X, const MapOptions& options, const Execution& execution) {
  detail::Workers workers(execution);
  const detail::Rows rows =
      detail::training_rows(X, detail::given_start(options), options.space, workers);
  MapStart start = detail::start_map(rows, detail::seed_sample(rows), options);
  start.prototypes = rows.boundary.decode(start.prototypes);
  return start;
}

}  // namespace uncrease
