// Fits a neighbour embedding: a Landmark-Isomap, and then a layout of its graph.
#include "embedding/charts.hpp"
#include "embedding/distortion.hpp"
#include "embedding/isomap.hpp"
#include "embedding/isomap_model.hpp"
#include "embedding/layout/forces.hpp"
#include "graph/components.hpp"
#include "graph/copies.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/random.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "search/choose.hpp"
#include "uncrease/neighbor_embedding.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kLandmarks = 64;    // more hardly change the layout
constexpr Index kIterations = 500;  // with 300, classes more often stay in several pieces
// The start's standard deviation. It is a fraction of the layout's, so that rows can still pass
// each other.
constexpr double kStartSpread = 2;
constexpr double kJitter = 0x1p-20;  // separates rows that start at one place
// The pull towards a perfect start. It is enough to keep a sheet from buckling.
constexpr double kPull = 0.003;
// With fewer rows, the graph is too thin to hold the layout together, so the pull grows, up to a
// limit at which neighbours still decide the details.
constexpr double kFewRows = 3000;
constexpr double kStrongestPull = 0.05;
constexpr double kMostRepulsion = 1e6;

// Checks the options for n rows.
IsomapOptions start_options(const NeighborOptions& options, Index n) {
  const Index d = options.n_components;
  check_range("n_components", d, 1);
  check_range("n_neighbors", options.n_neighbors, 1);
  check_range("max_iter", options.max_iter.value_or(kIterations), 1);
  if (!(options.repulsion > 0) || options.repulsion > kMostRepulsion)
    refuse("repulsion=", options.repulsion, " must be above 0 and at most 1e6");
  if (options.init.rows > 0) {
    check_finite("init", options.init);
    if (options.init.rows != n || options.init.cols != d)
      refuse("init must have ", n, " rows and ", d, " columns");
  }
  IsomapOptions start{d, {}, std::min(std::max(kLandmarks, 2 * (d + 1)), n), options.space};
  if (n > 1) start.n_neighbors = std::min(options.n_neighbors, n - 1);
  start.neighbors = options.neighbors;
  return start;
}

// Centres and scales a start, with its outliers moved to the edge of the other rows.
Matrix normalised(Matrix start, std::uint64_t seed) {
  const auto n = static_cast<double>(start.rows);
  const double scale = unit_scale(largest_magnitude(start.row(0), size_of(start.values)));
  for (double& value : start.values) value *= scale;
  double widest = 0;
  for (Index c = 0; c < start.cols; ++c) {
    const auto [low, high] = inner_range(start, c);
    double sum = 0;
    for (Index r = 0; r < start.rows; ++r) sum += start(r, c) = std::clamp(start(r, c), low, high);
    double squares = 0;
    for (Index r = 0; r < start.rows; ++r) {
      start(r, c) -= sum / n;
      squares += start(r, c) * start(r, c);
    }
    widest = std::max(widest, squares);
  }
  const double spread = std::sqrt(widest / n);
  const double factor = spread > 0 ? kStartSpread / spread : 0;
  const Vector noise = random_uniform(seed, 1, size_of(start.values));
  for (Index i = 0; i < size_of(noise); ++i)
    start.values[i] = start.values[i] * factor + kJitter * (noise[i] - 0.5);
  return start;
}

// Trusts the Isomap as far as it keeps the geodesics: hardly, unless the data is a sheet.
double pull_towards(const IsomapModel& start) {
  double trust = std::max(1 - start.residual_variance.back(), 0.0);
  for (Index i = 0; i < 3; ++i) trust *= trust;
  const double thinness = std::max(1.0, kFewRows / static_cast<double>(rows_of(start.graph)));
  return std::min(kPull * (thinness * thinness) * trust, kStrongestPull);
}

NeighborModel lay_out(IsomapModel start, const NeighborOptions& options, Workers& workers) {
  start.geodesics = {};
  const bool given = options.init.rows > 0;
  const Graph& graph = start.graph;
  const Index n = rows_of(graph);
  Matrix coordinates =
      take_rows(given ? options.init : MatrixView(start.embedding), distinct_rows(start.originals));
  const Descent descent{options.max_iter.value_or(kIterations), options.repulsion,
                        given ? 0 : pull_towards(start), options.random_seed, options.callback};
  const Index k = std::max<Index>(std::min(options.n_neighbors, n - 1), 1);
  workers.report("layout", 0);
  auto [positions, iterations] =
      descend(attractions(graph, k, workers),
              normalised(std::move(coordinates), options.random_seed), descent, workers);
  // Different rows may be at distance 0, as with the cosine metric. They share one position.
  for (Index row = 0; row < n; ++row) {
    for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
      if (graph.weights[at] == 0 && graph.indices[at] > row)
        std::copy_n(positions.row(row), positions.cols, positions.row(graph.indices[at]));
    }
  }
  Matrix embedding = take_rows(positions, nodes_of_rows(start.originals));
  return {std::move(embedding), std::move(positions), std::move(start), k, iterations};
}

void measure(NeighborModel& model, std::shared_ptr<const SearchIndex> points, Workers& workers) {
  const IsomapModel& start = model.start;
  // The edges may have been measured on imputed rows, and then do not show the nearest rows.
  const Index k = start.space.ignore_missing ? 0 : start.n_neighbors;
  const Nodes nodes{start.originals, std::move(points), {start.graph, workers}, {}, k, start.scale};
  model.distortion = distortion(nodes, model.embedding, model.embedding.cols, workers);
}

}  // namespace
}  // namespace detail

using namespace detail;

NeighborModel neighbor_fit(SampleView X, const NeighborOptions& options,
                           const Execution& execution) {
  refuse_weights("X", X);
  check_not_empty("X", X);
  IsomapOptions own = start_options(options, X.rows);
  if (own.neighbors == NeighborSearch::automatic &&
      picture_should_approximate(X.rows, X.cols, own.space))
    own.neighbors = NeighborSearch::approximate;
  Workers workers(execution);
  // If near duplicates form fewer groups than each has rows, they are clusters worth looking into.
  const auto least_groups = static_cast<Index>(std::sqrt(static_cast<double>(X.rows)));
  IsomapModel start = fit_with_rows(X, own, least_groups, workers);
  NeighborModel model = lay_out(std::move(start), options, workers);
  // Such rows are not nodes of the graph as they are, so they are placed as new rows would be.
  if (model.start.has_near_copies || model.start.space.ignore_missing)
    model.embedding = neighbor_transform(model, X, execution);
  const Indices rows = distinct_rows(model.start.originals);
  measure(model, subset_of(make_index("X", X, options.space, workers), rows), workers);
  return model;
}

NeighborModel neighbor_fit_graph(const Graph& graph, const NeighborOptions& options,
                                 const Execution& execution) {
  IsomapOptions own = start_options(options, std::max<Index>(rows_of(graph), 1));
  own.n_neighbors.reset();
  const Graph links = union_of_lists("graph", graph, options.n_neighbors).first;
  Workers workers(execution);
  Components components(rows_of(links));
  components.join_within(links, kInf, workers);
  // Nothing says how far apart components are, so each is tied to the first by one long edge.
  const double longest =
      std::min(largest_magnitude(links.weights.data(), size_of(links.weights)), 0x1p1000);
  std::vector<Edge> edges = edges_of(links);
  for (Node row = 1; row < rows_of(links); ++row) {
    if (components.root(row) == row) edges.push_back({0, row, longest > 0 ? 2 * longest : 1});
  }
  NeighborModel model =
      lay_out(isomap_fit_graph(graph_of(rows_of(links), edges), own, execution), options, workers);
  measure(model, nullptr, workers);
  return model;
}

}  // namespace uncrease
