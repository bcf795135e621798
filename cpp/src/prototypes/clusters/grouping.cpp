#include "prototypes/clusters/grouping.hpp"

#include <map>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "prototypes/clusters/linkage.hpp"
#include "prototypes/clusters/valleys.hpp"
#include "prototypes/engine/assignment.hpp"

namespace uncrease {
namespace detail {
namespace {

// The smallest cluster is then 1 row in 700, and a mapped file is not copied whole.
constexpr Index kMostRows = 32768;

}  // namespace

Indices find_clusters(MatrixView prototypes, MatrixView encoded, const Rows& rows,
                      std::optional<Index> wanted) {
  if (encoded.rows == 1) return {0};
  const Space& space = rows.boundary.space;
  const Distinct sample = distinct_sample(rows, kMostRows);
  const auto among = index_of(prototype_rows("prototypes", prototypes, space, rows.workers), space);
  const Links links = link_prototypes(encoded, *among, sample);
  std::vector<Node> clusters = valley_clusters(encoded, links, sample);
  if (wanted) clusters = join_to(*wanted, encoded, links, clusters, rows);
  return {clusters.begin(), clusters.end()};
}

}  // namespace detail

using namespace detail;

Indices cluster_prototypes(MatrixView prototypes, SampleView X, std::optional<Index> n_clusters,
                           const Space& space, const Execution& execution) {
  Workers workers(execution);
  const Query query(prototypes, X, space, workers);
  query.rows.check_some_weight();
  if (n_clusters) check_range("n_clusters", *n_clusters, 1, prototypes.rows);
  return find_clusters(prototypes, query.encoded, query.rows, n_clusters);
}

Indices label_prototypes(MatrixView prototypes, const Indices& winners, const Indices& labels,
                         const Space& space, const Execution& execution) {
  Workers workers(execution);
  const Rows own = prototype_rows("prototypes", prototypes, space, workers);
  check_range("len(winners)", size_of(winners), 1);
  check_range("len(labels)", size_of(labels), size_of(winners), size_of(winners));
  check_indices("winners", winners, own.size());
  check_indices("labels", labels, kMaxCount);
  std::vector<std::map<Index, Index>> counts(own.size());
  for (Index r = 0; r < size_of(winners); ++r) ++counts[winners[r]][labels[r]];
  Indices result(own.size());
  Indices used;
  Indices empty;
  for (Index k = 0; k < own.size(); ++k) {
    (counts[k].empty() ? empty : used).push_back(k);
    const auto rarer = [](const auto& a, const auto& b) { return a.second < b.second; };
    if (!counts[k].empty())
      result[k] = std::max_element(counts[k].begin(), counts[k].end(), rarer)->first;
  }
  const Neighbors nearest = nearest_of(own.take(used), own.subset(empty), 1);
  for (Index i = 0; i < nearest.rows; ++i) result[empty[i]] = result[used[nearest.indices[i]]];
  return result;
}

}  // namespace uncrease
