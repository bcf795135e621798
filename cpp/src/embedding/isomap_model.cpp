#include "embedding/isomap_model.hpp"

#include "embedding/extension.hpp"
#include "graph/copies.hpp"
#include "graph/edges.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"

namespace uncrease {
namespace detail {
namespace {

bool are_originals(const Indices& originals) {
  for (Index row = 0; row < size_of(originals); ++row) {
    const Index original = originals[row];
    if (original < 0 || original > row || originals[original] != original) return false;
  }
  return true;
}

}  // namespace

Indices nodes_of_rows(const Indices& originals) {
  Indices nodes(originals.size());
  for (Index row = 0, next = 0; row < size_of(nodes); ++row) {
    nodes[row] = originals[row] == row ? next++ : nodes[originals[row]];
  }
  return nodes;
}

void check_model(const IsomapModel& model, SampleView points, bool needs_graph) {
  const Index rows = model.embedding.rows;
  const Index n = rows_of(model.graph);
  const Extension& extension = model.extension;
  const Index count = size_of(extension.sources);
  const bool kept = model.geodesics.rows > 0;
  if (n < 1 || count < 1 || size_of(model.originals) != rows || !are_originals(model.originals) ||
      size_of(distinct_rows(model.originals)) != n || model.n_neighbors < 0 ||
      model.n_neighbors >= n || (n > 1 && model.n_neighbors == 0) || !(model.scale > 0) ||
      (model.space.kind != Space::Kind::precomputed && points.rows != rows) ||
      (kept && (model.geodesics.rows != n || model.geodesics.cols != count)) ||
      size_of(extension.row_means) != count || extension.axes.cols != count ||
      extension.axes.rows > model.embedding.cols ||
      size_of(extension.divisors) != extension.axes.rows) {
    refuse("the parts of the Isomap model do not fit together");
  }
  check_indices("sources", extension.sources, n);
  if (needs_graph) check_graph(model.graph);
}

}  // namespace detail

SharedMatrix isomap_geodesics(const IsomapModel& model, Index memory_budget,
                              const Execution& execution) {
  detail::check_model(model, detail::training_rows_of(model), true);
  detail::Workers workers(execution);
  return detail::keep_geodesics({model.graph, workers}, model.extension.sources, memory_budget,
                                workers);
}

Graph isomap_graph(const IsomapModel& model) {
  using detail::Node;
  detail::check_model(model, detail::training_rows_of(model), true);
  const Indices rows = detail::distinct_rows(model.originals);
  Graph unscaled = model.graph;
  detail::unscale(unscaled.weights, model.scale);
  std::vector<detail::Edge> edges = detail::edges_of(unscaled);
  for (detail::Edge& edge : edges) {
    edge.first = static_cast<Node>(rows[edge.first]);
    edge.second = static_cast<Node>(rows[edge.second]);
  }
  for (Node row = 0; row < model.embedding.rows; ++row) {
    if (model.originals[row] != row)
      edges.push_back({row, static_cast<Node>(model.originals[row]), 0});
  }
  return detail::graph_of(model.embedding.rows, edges, model.graph.n_bridges);
}

}  // namespace uncrease
