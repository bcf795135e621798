#include "shape/shape.hpp"

#include "embedding/repair/repair.hpp"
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

constexpr Index kRepairLandmarks = 64;  // enough to tell whether a sheet has unrolled

// A loop on a surface may be a shortcut between two layers, which Isomap's repair would cut.
std::pair<std::unique_ptr<Survey>, Verdict> surveyed(const NeighborGraph& graph, const Space& space,
                                                     const ShapeOptions& given, Workers& workers) {
  IsomapOptions options;
  ClusteringOptions clustering;
  options.space = path_space(clustering.space = space);
  options.neighbors = clustering.neighbors = given.neighbors;
  auto survey = std::make_unique<Survey>(graph, nodes_of(graph, options, 2, true, workers),
                                         clustering, given.tree, workers);
  Verdict verdict = survey->verdict();
  if (verdict.dimension == 2 && verdict.n_loops > 0) {
    options.n_landmarks = kRepairLandmarks;
    Nodes nodes = survey->nodes;
    IsomapModel model = repair::embed_repaired(nodes, options, 2, workers);
    if (model.n_cut > 0) {
      nodes.compact = {model.graph, workers};
      nodes.graph = std::move(model.graph);
      survey = std::make_unique<Survey>(graph, std::move(nodes), clustering,
                                        std::move(survey->found_tree), workers);
      verdict = survey->verdict();
    }
  }
  return {std::move(survey), std::move(verdict)};
}

// Sets each row's position and branch, from the root row or else from an end.
void add_trajectory(Shape& result, const Survey& survey, const Verdict& verdict,
                    std::optional<Index> root_row, Workers& workers) {
  Graph graph = survey.nodes.graph;
  if (verdict.dimension > 0)  // without a shape, no edge can be called a shortcut
    graph = shape::without_shortcuts(graph, survey.patches.of_nodes, survey.skeleton.links);
  const CompactGraph compact(graph, workers);
  const bool of_clusters = verdict.name == Shape::Name::curve && verdict.n_clusters > 0;
  const Indices& of_nodes = (of_clusters ? verdict.patches : survey.patches).of_nodes;
  const Matrix& geodesics = of_clusters ? verdict.skeleton.geodesics : survey.paths;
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
  const double unit = lengths.empty() ? 0 : median(lengths);
  Matrix bars = bars_of(verdict.loops.candidates);
  for (double& scale : bars.values) scale /= unit > 0 ? unit : 1;
  return {survey.spectra.ball_sizes,
          survey.spectra.variances,
          survey.spectra.gaps,
          std::move(bars),
          verdict.loops.threshold,
          verdict.n_clusters,
          first_two_columns(survey.coordinates, survey.of_rows),
          first_two_columns(verdict.patches.centres, first_indices(verdict.patches.count())),
          std::move(links)};
}

}  // namespace

Shape find_shape(const NeighborGraph& X, const ShapeOptions& options, Workers& workers) {
  const Space space = space_for(X, options.space, options.neighbors);
  check_range("root", options.root.value_or(0), 0, X.size() - 1);
  if (options.tree)
    check_range("len(tree.masses)", size_of(options.tree->masses), X.size(), X.size());
  std::optional<NeighborGraph> searched;  // one search serves the patches and the clusters
  if (!X.is_supplied() && X.originals.empty())
    searched = with_lists(X, space, kUsualNeighbors, options.neighbors, workers);
  auto [owner, verdict] = surveyed(searched ? *searched : X, space, options, workers);
  const Survey& survey = *owner;

  Shape result{verdict.name, verdict.dimension, survey.around.local_dimension(survey.nodes.k)};
  result.evidence = evidence_of(survey, verdict);
  std::vector<shape::Loop>& counted = verdict.loops.candidates;
  counted.resize(verdict.n_loops);
  result.angles = take_rows(
      node_phases(survey.coordinates, verdict.patches, verdict.skeleton, counted, workers),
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
