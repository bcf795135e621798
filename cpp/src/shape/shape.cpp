#include "shape/shape.hpp"

#include "graph/neighbor_graph.hpp"
#include "numeric/checks.hpp"
#include "shape/angles.hpp"
#include "shape/branches.hpp"
#include "shape/survey.hpp"

namespace uncrease {
namespace detail {
namespace {

using shape::Survey;
using shape::Verdict;

// Sets each row's position and branch, from the root row or else from an end.
void add_trajectory(Shape& result, const Survey& survey, const Verdict& verdict,
                    std::optional<Index> root_row, Workers& workers) {
  const Graph graph =
      shape::without_shortcuts(survey.nodes.graph, survey.patches.of_nodes, survey.skeleton.links);
  const CompactGraph compact(graph, workers);
  // The skeleton of separate clusters lacks the links between them.
  const bool is_curve = verdict.name == Shape::Name::curve;
  const Indices& of_nodes = (is_curve ? verdict.patches : survey.patches).of_nodes;
  const Matrix& geodesics = (is_curve ? verdict.skeleton : survey.skeleton).geodesics;
  const Index root =
      root_row ? survey.of_rows[*root_row] : shape::end_node(compact, of_nodes, geodesics, workers);
  result.position = take(shape::positions_from(root, graph, compact, workers), survey.of_rows);
  result.branches.resize(survey.of_rows.size());
  if (verdict.dimension >= 2 || verdict.n_loops > 0) return;
  const Indices labels = branch_labels(shape::grow_tree(geodesics, of_nodes[root]));
  result.branches = take(labels, take(of_nodes, survey.of_rows));
}

Matrix first_two_columns(const Matrix& matrix, const Indices& rows) {
  Matrix pairs(size_of(rows), 2);
  for (Index r = 0; r < pairs.rows; ++r) std::copy_n(matrix.row(rows[r]), 2, pairs.row(r));
  return pairs;
}

ShapeEvidence evidence_of(const Survey& survey, const Verdict& verdict) {
  IndexMatrix links(0, 2);
  Vector lengths;
  for (Index a = 0; a < verdict.patches.count(); ++a) {
    for (const Index b : shape::linked_to(verdict.skeleton.links, a)) {
      lengths.push_back(verdict.skeleton.lengths(a, b));
      if (b < a) continue;
      links.values.insert(links.values.end(), {a, b});
      ++links.rows;
    }
  }
  const double unit = lengths.empty() ? 0 : at_rank(lengths, size_of(lengths) / 2);
  Matrix bars = bars_of(verdict.loops);
  for (double& scale : bars.values) scale /= unit > 0 ? unit : 1;
  return {survey.spectra.ball_sizes,
          survey.spectra.variances,
          survey.spectra.gaps,
          std::move(bars),
          verdict.n_clusters,
          first_two_columns(survey.coordinates, survey.of_rows),
          first_two_columns(verdict.patches.centres, first_indices(verdict.patches.count())),
          std::move(links)};
}

}  // namespace

Shape find_shape(const NeighborGraph& X, const ShapeOptions& options, Workers& workers) {
  const Space space = space_for(X, options.space, options.neighbors);
  check_range("root", options.root.value_or(0), 0, X.size() - 1);
  std::optional<NeighborGraph> searched;  // one search serves the patches and the clusters
  if (!X.is_supplied() && X.originals.empty())
    searched = with_lists(X, space, kUsualNeighbors, options.neighbors, workers);
  Survey survey(searched ? *searched : X, space, options.neighbors, workers);
  Verdict verdict = survey.verdict();

  Shape result{verdict.name, verdict.dimension, survey.around.local_dimension(survey.nodes.k)};
  result.evidence = evidence_of(survey, verdict);
  verdict.loops.resize(verdict.n_loops);
  result.angles = take_rows(
      node_phases(survey.coordinates, verdict.patches, verdict.skeleton, verdict.loops, workers),
      survey.of_rows);
  if (options.root || verdict.name == Shape::Name::curve || verdict.name == Shape::Name::tree)
    add_trajectory(result, survey, verdict, options.root, workers);
  return result;
}

}  // namespace detail

Shape find_shape(const NeighborGraph& X, const ShapeOptions& options, const Execution& execution) {
  detail::Workers workers(execution);
  return detail::find_shape(X, options, workers);
}

Shape find_shape(SampleView X, const ShapeOptions& options, const Execution& execution) {
  return find_shape(detail::unsearched(X, options.space), options, execution);
}

Chart chart_of(const Shape& shape) {
  switch (shape.name) {
    case Shape::Name::curve:
      return {Chart::Kind::flat, 1};
    case Shape::Name::ring:
      return {Chart::Kind::periodic, 1};
    case Shape::Name::tube:
      return {Chart::Kind::periodic, 2};
    case Shape::Name::sphere:
      return {Chart::Kind::sphere, 2};
    case Shape::Name::torus:
      return {Chart::Kind::torus, 2};
    case Shape::Name::solid:
      return {Chart::Kind::flat, shape.dimension};
    default:
      return {};
  }
}

}  // namespace uncrease
