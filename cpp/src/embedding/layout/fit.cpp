// Fits a neighbour embedding: a Landmark-Isomap, and then a layout of its graph.
#include "embedding/distortion.hpp"
#include "embedding/isomap.hpp"
#include "embedding/layout/positions.hpp"
#include "graph/copies.hpp"
#include "graph/edges.hpp"
#include "graph/neighbor_graph.hpp"
#include "numeric/checks.hpp"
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
  IsomapOptions start{d, {}, std::min(std::max(kLandmarks, 2 * (d + 1)), n)};
  if (n > 1) start.n_neighbors = std::min(options.n_neighbors, n - 1);
  start.neighbors = options.neighbors;
  return start;
}

double distortion_of(const NeighborModel& model, const NeighborGraph& graph, Workers& workers) {
  const IsomapModel& start = model.start;
  std::shared_ptr<const SearchIndex> points;
  if (!graph.is_supplied())
    points = subset_of(make_index("X", graph.points, start.space, workers),
                       distinct_rows(start.originals));
  // The edges may have been measured on imputed rows, and then do not show the nearest rows.
  const Index k = start.space.ignore_missing ? 0 : start.n_neighbors;
  const Nodes nodes{start.originals, std::move(points), {start.graph, workers}, {}, k, start.scale};
  return distortion(nodes, model.embedding, model.embedding.cols, workers);
}

}  // namespace
}  // namespace detail

using namespace detail;

NeighborModel neighbor_fit(SampleView X, const NeighborOptions& options,
                           const Execution& execution) {
  NeighborOptions own = options;
  own.space = {};
  return neighbor_fit(unsearched(X, options.space), own, execution);
}

NeighborModel neighbor_fit(const NeighborGraph& X, const NeighborOptions& options,
                           const Execution& execution) {
  const Space space = space_for(X, options.space, options.neighbors);
  IsomapOptions own = start_options(options, X.size());
  own.space = space;
  Workers workers(execution);
  NeighborModel model;
  IsomapModel& start = model.start = landmark_isomap(X, own, own.n_components, true, workers);
  start.geodesics = {};
  model.n_neighbors = std::max<Index>(std::min(options.n_neighbors, rows_of(start.graph) - 1), 1);
  std::tie(model.positions, model.n_iter) =
      positions_of(start, model.n_neighbors, options, workers);
  model.embedding = take_rows(model.positions, nodes_of_rows(start.originals));
  // Rows that are not nodes of the graph as they are, are placed as new rows would be.
  if (start.has_near_copies || start.space.ignore_missing) {
    model.embedding = neighbor_transform(model, X.points, execution);
  } else if (const Indices& rows = start.left_out.rows; !rows.empty()) {
    put_rows(neighbor_transform(model, take_cells(X.points, rows), execution), rows,
             model.embedding);
  }
  model.distortion = distortion_of(model, X, workers);
  keep_rows(start);
  return model;
}

}  // namespace uncrease
