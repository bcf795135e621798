#include "clusters/clustering.hpp"

#include "clusters/strength.hpp"
#include "clusters/tree.hpp"
#include "graph/copies.hpp"
#include "graph/neighbor_graph.hpp"
#include "graph/scores.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"

namespace uncrease {
namespace detail {
namespace {

// Unless the user has set the smallest size, it shrinks as far as the count requires.
ClusterTree tree_of_nodes(const WeightedGraph& graph, const ClusterNodes& nodes,
                          const ClusteringOptions& options, Workers& workers) {
  const std::optional<Index> given = options.min_cluster_size;
  const double smallest =
      given ? static_cast<double>(*given) / nodes.unit : static_cast<double>(nodes.smallest);
  ClusterTree tree = graph_tree(graph, smallest, !given, threshold_for(options.resolution),
                                options.n_clusters, workers);
  const Index wanted = options.n_clusters.value_or(tree.n_clusters);
  if (wanted != tree.n_clusters) {
    refuse("with min_cluster_size=", given.value_or(0), ", X can be cut into at most ",
           tree.n_clusters, " clusters, but n_clusters=", wanted);
  }
  return tree;
}

// The weight of a member's edges that stay in its cluster.
Index weight_inside(const WeightedGraph& graph, const Indices& labels, Index member) {
  Index kept = graph.sides[member].size;
  for (const Border* border = graph.begin(member); border != graph.end(member); ++border)
    kept -= labels[border->other] != labels[member] ? border->weight : 0;
  return kept;
}

}  // namespace

ClusteringModel cluster_graph(const NeighborGraph& X, const ClusteringOptions& options,
                              Workers& workers) {
  ClusteringModel model;
  model.space = space_for(X, options.space, options.neighbors);
  threshold_for(options.resolution);
  check_range("min_cluster_size", options.min_cluster_size.value_or(1), 1);
  Vector weights = options.weights.empty()
                       ? Vector(X.size(), 1)
                       : check_weights(options.weights.data(), size_of(options.weights), X.size());
  check_some_weight(weights);
  const ClusterNodes nodes(X, model.space, weights, options.neighbors, workers);
  const Indices rows = distinct_rows(nodes.originals);
  const Index count = size_of(rows);
  check_range("n_clusters", options.n_clusters.value_or(1), 1, count);

  std::vector<Merge> merges;
  for (Index row = 0; row < X.size(); ++row) {
    if (nodes.originals[row] != row) merges.push_back({nodes.originals[row], row});
  }
  Index n_clusters = 1;
  Vector shares(count, 1);
  model.typicality.resize(X.size());
  model.typicality[rows[0]] = 1;
  model.radii.resize(count);
  if (count > 1) {
    const auto [graph, order] = weighted_graph(nodes, workers);
    const ClusterTree tree = tree_of_nodes(graph, nodes, options, workers);
    append_merges(merges, tree, take(rows, order));
    n_clusters = tree.n_clusters;
    const Indices labels = cut_tree(tree);
    for (Index member = 0; member < count; ++member) {
      const Side& side = graph.sides[member];
      const auto kept = static_cast<double>(weight_inside(graph, labels, member));
      shares[order[member]] = kept / static_cast<double>(side.size);
      model.typicality[rows[order[member]]] = kept / side.mass / graph.row_size;
    }
    for (Index node = 0; node < count; ++node)
      model.radii[node] = nodes.nearest.at(node, std::min(kScoreRank, nodes.nearest.k) - 1).rdist;
    unscale(model.radii, nodes.points ? nodes.points->scale() : 1);
  }
  model.tree = tree_of(merges, n_clusters, std::move(weights));
  model.labels = cut_tree(model.tree);
  model.membership = take(shares, nodes_of_rows(nodes.originals));
  if (model.space.kind != Space::Kind::precomputed) model.points = X.points;
  model.originals = nodes.originals;
  model.n_neighbors = std::max<Index>(nodes.nearest.k, 1);
  model.neighbor_recall = nodes.recall;
  return model;
}

}  // namespace detail

using namespace detail;

ClusteringModel clustering_fit(const NeighborGraph& X, const ClusteringOptions& options,
                               const Execution& execution) {
  Workers workers(execution);
  return cluster_graph(X, options, workers);
}

ClusteringModel clustering_fit(SampleView X, const ClusteringOptions& options,
                               const Execution& execution) {
  ClusteringModel model = clustering_fit(unsearched(X, options.space), options, execution);
  model.points = copy_cells(model.points);
  return model;
}

}  // namespace uncrease
