#include "embedding/isomap_model.hpp"

#include "embedding/extension.hpp"
#include "graph/copies.hpp"
#include "graph/edges.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"

namespace uncrease {
namespace detail {

void check_model(const IsomapModel& model, bool needs_graph) {
  const Index rows = model.embedding.rows;
  const Index n = rows_of(model.graph);
  const Extension& extension = model.extension;
  const Index count = size_of(extension.sources);
  const bool kept = model.geodesics.rows > 0;
  const Vector& lengths = model.left_out.lengths;
  if (n < 1 || count < 1 || size_of(model.originals) != rows || !are_originals(model.originals) ||
      model.left_out.rows.size() != lengths.size() || !are_magnitudes(lengths) ||
      size_of(distinct_rows(model.originals)) != n || model.n_neighbors < 0 ||
      model.n_neighbors >= n || (n > 1 && model.n_neighbors == 0) || !(model.scale > 0) ||
      (model.space.kind != Space::Kind::precomputed && model.points.view.rows != rows) ||
      (kept && (model.geodesics.rows != n || model.geodesics.cols != count)) ||
      size_of(extension.row_means) != count || extension.axes.cols != count ||
      extension.axes.rows > model.embedding.cols ||
      size_of(extension.divisors) != extension.axes.rows) {
    refuse("the parts of the Isomap model do not fit together");
  }
  check_indices("sources", extension.sources, n);
  check_indices("left_out", model.left_out.rows, rows);
  if (needs_graph) check_graph(model.graph);
}

}  // namespace detail

SharedMatrix isomap_geodesics(const IsomapModel& model, Index memory_budget,
                              const Execution& execution) {
  detail::check_model(model, true);
  detail::Workers workers(execution);
  return detail::keep_geodesics({model.graph, workers}, model.extension.sources, memory_budget,
                                workers);
}

Graph isomap_graph(const IsomapModel& model) {
  using detail::Node;
  detail::check_model(model, true);
  const Indices rows = detail::distinct_rows(model.originals);
  Graph unscaled = model.graph;
  detail::unscale(unscaled.weights, model.scale);
  std::vector<detail::Edge> edges = detail::edges_of(unscaled);
  for (detail::Edge& edge : edges) {
    edge.first = static_cast<Node>(rows[edge.first]);
    edge.second = static_cast<Node>(rows[edge.second]);
  }
  Vector lengths(model.originals.size());
  for (Index i = 0; i < detail::size_of(model.left_out.rows); ++i)
    lengths[model.left_out.rows[i]] = model.left_out.lengths[i];
  detail::unscale(lengths, model.scale);
  for (Node row = 0; row < model.embedding.rows; ++row) {
    if (model.originals[row] != row)
      edges.push_back({row, static_cast<Node>(model.originals[row]), lengths[row]});
  }
  return detail::graph_of(model.embedding.rows, edges, model.graph.n_bridges);
}

}  // namespace uncrease
