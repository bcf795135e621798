#include "prototypes/clusters/tree.hpp"

#include "graph/components.hpp"
#include "numeric/elementary.hpp"
#include "prototypes/clusters/cluster_count.hpp"
#include "prototypes/engine/assignment.hpp"
#include "search/brute_force.hpp"

namespace uncrease {
namespace detail {
namespace {

// A cluster of 1 row in 1,000 then has more rows than a row has neighbours, and the neighbour
// search takes seconds at most.
constexpr Index kMostRows = 40000;

// Joins along the graph, and then its components: always the smallest to the nearest other.
std::vector<Join> graph_joins(const Borders& borders, Matrix centres, Vector totals,
                              const Metric& metric, Workers& workers) {
  std::vector<Join> joins;
  const auto add = [&](double height, Node a, Node b) {
    totals[a] += totals[b];
    metric.move(centres.row(a), centres.row(b), centres.cols, totals[b] / totals[a]);
    totals[b] = kInf;
    joins.push_back({height, a, b});
  };
  double top = 0;
  for (const auto& [cost, a, b] : join_by_graph(borders, workers)) {
    add(portable_log1p(cost), a, b);
    top = std::max(top, joins.back().cost);
  }
  top += 1;  // sets the components apart in a dendrogram
  const Index rest = centres.rows - 1 - size_of(joins);
  for (Index step = 0; step < rest; ++step) {
    workers.poll();
    const auto a =
        static_cast<Node>(std::min_element(totals.begin(), totals.end()) - totals.begin());
    Neighbor nearest;
    for (Node b = 0; b < centres.rows; ++b) {
      if (b == a || totals[b] == kInf) continue;
      nearest = std::min(
          nearest, {metric.rdist(centres.row(a), centres.row(b), centres.cols, centres.cols), b});
    }
    add(top + static_cast<double>(step + 1) / static_cast<double>(rest), std::min(a, nearest.index),
        std::max(a, nearest.index));
  }
  return joins;
}

// Numbers the clusters as SciPy does, and makes the heights rise, so that each cut has one.
Matrix linkage_matrix(const std::vector<Join>& joins) {
  const Index count = size_of(joins) + 1;
  Matrix merges(count - 1, 4);
  Indices names = first_indices(count);
  Vector sizes(count, 1);
  double last = 0;
  for (Index step = 0; step < merges.rows; ++step) {
    const auto [height, a, b] = joins[step];
    merges(step, 0) = static_cast<double>(std::min(names[a], names[b]));
    merges(step, 1) = static_cast<double>(std::max(names[a], names[b]));
    merges(step, 2) = last = std::max(height, last * (1 + 0x1p-40));
    merges(step, 3) = sizes[a] += sizes[b];
    names[a] = count + step;
  }
  return merges;
}

}  // namespace

ClusterTree build_tree(MatrixView prototypes, const Rows& rows, Linkage linkage) {
  Workers& workers = rows.workers;
  const Distinct sample = distinct_sample(rows, kMostRows);
  Indices winners = labels_of(nearest_of(prototypes, sample.rows, 1));
  Vector masses(prototypes.rows);
  for (Index r = 0; r < size_of(winners); ++r) masses[winners[r]] += sample.masses[r];
  Indices used;
  Indices empty;
  for (Index k = 0; k < prototypes.rows; ++k) (masses[k] > 0 ? used : empty).push_back(k);
  for (Index& k : winners) k = std::lower_bound(used.begin(), used.end(), k) - used.begin();
  const Matrix points = take_rows(prototypes, used);
  Space space = rows.boundary.space;
  space.ignore_missing = false;
  const auto metric = make_metric(space, workers);

  const auto empty_at = [&](Index i, Vector&) { return prototypes.row(empty[i]); };
  const Neighbors nearest =
      brute_force(*metric, points, size_of(empty), empty_at, 1, any_point, workers);
  std::vector<Join> all(empty.size());
  for (Index i = 0; i < nearest.rows; ++i)
    all[i] = {0, static_cast<Node>(used[nearest.indices[i]]), static_cast<Node>(empty[i])};
  if (points.rows == 1) return {linkage_matrix(all), 1};

  Borders borders = find_borders(sample, points, winners);
  std::vector<Join> joins;
  if (linkage == Linkage::graph) {
    joins = graph_joins(borders, points, take(masses, used), *metric, workers);
  } else {
    const bool ward = linkage == Linkage::ward;
    joins = join_by_distance(points, take(masses, used), *metric, ward, workers);
    for (Join& join : joins)
      join.cost = (ward ? std::sqrt(join.cost) : join.cost) / rows.boundary.scale;
  }
  for (const auto& [height, a, b] : joins)
    all.push_back({height, static_cast<Node>(used[a]), static_cast<Node>(used[b])});
  return {linkage_matrix(all), choose_count(std::move(borders), joins, size_of(winners))};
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

Indices cut_tree(const ClusterTree& tree, std::optional<Index> n_clusters) {
  const Index count = tree.merges.rows + 1;
  const Index wanted = n_clusters.value_or(tree.n_clusters);
  check_range("n_clusters", wanted, 1, count);
  check_range("the columns of a linkage matrix", tree.merges.cols, 4, 4);
  Components components(count);
  std::vector<Node> members(count);  // one prototype of each cluster
  std::iota(members.begin(), members.end(), 0);
  for (Index step = 0; step < count - wanted; ++step) {
    const auto member = [&](Index side) {
      const double name = tree.merges(step, side);
      const bool valid = name >= 0 && name < static_cast<double>(members.size());
      return valid ? members[static_cast<Index>(name)] : kNoNode;
    };
    if (std::max(member(0), member(1)) == kNoNode || !components.join(member(0), member(1)))
      refuse("row ", step, " of the linkage matrix does not join two clusters");
    members.push_back(member(0));
  }
  const std::vector<Node> labels = components.labels();
  return {labels.begin(), labels.end()};
}

Indices cluster_prototypes(MatrixView prototypes, SampleView X, std::optional<Index> n_clusters,
                           const Space& space, const Execution& execution) {
  return cut_tree(cluster_tree(prototypes, X, Linkage::graph, space, execution), n_clusters);
}

}  // namespace uncrease
