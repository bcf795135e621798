#include "prototypes/clusters/tree.hpp"

#include "clusters/strength.hpp"
#include "clusters/tree.hpp"
#include "graph/copies.hpp"
#include "prototypes/clusters/filled_rows.hpp"
#include "prototypes/clusters/linkage.hpp"
#include "prototypes/engine/assignment.hpp"
#include "search/brute_force.hpp"
#include "search/nearest.hpp"

namespace uncrease {
namespace detail {
namespace {

// Makes these joins, whose costs are heights, and cuts them where the gain is greatest.
ClusterTree given_tree(const WeightedGraph& graph, const std::vector<Pair>& pairs) {
  Agglomeration state(graph);
  std::vector<Merge> merges;
  Vector gains;
  for (const auto& [height, a, b] : pairs) {
    const double first = state.sides[a].mass;
    const double second = state.sides[b].mass;
    state.join(a, b);
    merges.push_back({a, b, height, state.joins.back().strength});
    gains.push_back(gain_of(merges.back().strength, kThreshold, first, second));
  }
  gains.push_back(0);
  Vector totals(gains.size());
  std::partial_sum(gains.rbegin(), gains.rend(), totals.begin());
  const Index splits = std::max_element(totals.begin(), totals.end()) - totals.begin();
  return tree_of(merges, splits + 1, graph.masses());
}

}  // namespace

ClusterTree build_tree(MatrixView prototypes, const Rows& rows, Linkage linkage) {
  Workers& workers = rows.workers;
  const Indices winners = labels_of(nearest_of(prototypes, rows, 1));
  Vector weights(rows.size());
  Vector masses(prototypes.rows);
  for (Index r = 0; r < rows.size(); ++r) masses[winners[r]] += weights[r] = rows.weight(r);
  const NeighborGraph complete = filled_rows(rows, prototypes, winners);
  const ClusterNodes nodes(complete, complete.space, weights, NeighborSearch::automatic, workers);
  Indices groups = take(winners, distinct_rows(nodes.originals));
  std::vector<bool> has_nodes(prototypes.rows);
  for (const Index k : groups) has_nodes[k] = true;
  Indices used;
  Indices empty;
  for (Index k = 0; k < prototypes.rows; ++k) (has_nodes[k] ? used : empty).push_back(k);
  for (Index& k : groups) k = std::lower_bound(used.begin(), used.end(), k) - used.begin();
  const Matrix points = take_rows(prototypes, used);
  Space space = rows.boundary.space;
  space.ignore_missing = false;
  const auto metric = make_metric(space, workers);

  const auto empty_at = [&](Index i, Vector&) { return prototypes.row(empty[i]); };
  const Neighbors nearest =
      brute_force(*metric, points, size_of(empty), empty_at, 1, any_point, workers);
  std::vector<Merge> merges(empty.size());
  for (Index i = 0; i < nearest.rows; ++i) merges[i] = {used[nearest.indices[i]], empty[i]};
  if (points.rows == 1) return tree_of(merges, 1, masses);

  const auto [of_rows, order] = weighted_graph(nodes, workers);
  const WeightedGraph graph = contracted(of_rows, take(groups, order));
  const auto automatic = [&](const WeightedGraph& own) {
    return graph_tree(own, static_cast<double>(nodes.smallest), false, kThreshold, {}, workers);
  };
  ClusterTree tree;
  if (linkage == Linkage::graph) {
    tree = automatic(graph);
  } else {
    const bool ward = linkage == Linkage::ward;
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) /
                        static_cast<double>(rows.counted().size());
    Vector sizes = take(masses, used);
    for (double& size : sizes) size /= mean;
    std::vector<Pair> pairs = join_by_distance(points, sizes, *metric, ward, workers);
    for (Pair& pair : pairs)
      pair.cost = (ward ? std::sqrt(pair.cost) : pair.cost) / rows.boundary.scale;
    tree = given_tree(graph, pairs);
  }
  append_merges(merges, tree, used);
  // Each tree has its own chance of a false split, so the rows' own tree has to agree.
  const bool is_split = tree.n_clusters > 1 && automatic(of_rows).n_clusters > 1;
  return tree_of(merges, is_split ? tree.n_clusters : 1, masses);
}

}  // namespace detail

using namespace detail;

ClusterTree cluster_tree(MatrixView prototypes, SampleView X, Linkage linkage, const Space& space,
                         const Execution& execution) {
  Workers workers(execution);
  const Query query(prototypes, X, space, workers);
  query.rows.check_some_weight();
  workers.stage("clusters");
  return build_tree(query.encoded, query.rows, linkage);
}

Indices cluster_prototypes(MatrixView prototypes, SampleView X, std::optional<Index> n_clusters,
                           const Space& space, const Execution& execution) {
  return cut_tree(cluster_tree(prototypes, X, Linkage::graph, space, execution), n_clusters);
}

}  // namespace uncrease
