// Fits a neighbour embedding: a Landmark-Isomap, and then a layout of its graph.
#include "embedding/distortion.hpp"
#include "embedding/isomap.hpp"
#include "embedding/isomap_model.hpp"
#include "embedding/layout/positions.hpp"
#include "graph/components.hpp"
#include "graph/copies.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/sums.hpp"
#include "search/choose.hpp"
#include "uncrease/neighbor_embedding.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kLandmarks = 64;  // more hardly change the layout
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

NeighborModel lay_out(IsomapModel start, const NeighborOptions& options, Workers& workers) {
  start.geodesics = {};
  const Index k = std::max<Index>(std::min(options.n_neighbors, rows_of(start.graph) - 1), 1);
  auto [positions, iterations] = positions_of(start, k, options, workers);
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
