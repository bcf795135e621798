#include "search/index.hpp"

#include <numeric>

#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "search/brute_force.hpp"
#include "search/nearest.hpp"
#include "search/precomputed_index.hpp"
#include "spaces/columns.hpp"

namespace uncrease {
namespace detail {
namespace {

template <class Allows>
Neighbors compare_all(const SearchIndex& points, const Indices& rows, Index k, const Allows& allows,
                      Workers& workers) {
  std::vector<Node> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  const auto fill = [&, rdists = points.rdists(workers)](Index query, double* out, Vector&) {
    rdists(rows[query], all.data(), size_of(all), out);
  };
  return brute_force(size_of(rows), size_of(all), k, 8, workers, fill, allows);
}

}  // namespace

Neighbors SearchIndex::nearest_others(Index k, Workers& workers) const {
  return compare_all(*this, first_indices(size()), k, other_point, workers);
}

BridgeSearch SearchIndex::bridge_search(const ComponentLabels& /*first*/, Workers& workers) const {
  return [this, &workers, known = BridgeCandidates()](const ComponentLabels& components) mutable {
    return known.find(components, [&](const Indices& rows, const auto& allows) {
      return compare_all(*this, rows, 1, allows, workers);
    });
  };
}

Neighbors MetricIndex::nearest_to(const char* name, SampleView queries, Index k,
                                  Workers& workers) const {
  Rows rows(name, queries, origin_.space, workers, origin_.cols);
  rows.rescale(origin_.scale);
  return rows.size() > 0 ? nearest_to_rows(rows, k) : Neighbors(0, k);
}

std::unique_ptr<Metric> MetricIndex::metric(bool missing, Workers& workers) const {
  return make_metric({origin_.space.kind, origin_.space.n, origin_.space.k, {}, missing}, workers);
}

std::unique_ptr<SearchIndex> make_index(const char* name, SampleView X, const Space& space,
                                        Workers& workers) {
  check_not_empty(name, X);
  refuse_weights(name, X);
  if (space.kind == Space::Kind::precomputed) {
    check_space(space, X.cols);
    return make_precomputed_index(name, as_distances(name, X));
  }
  const Rows rows(name, X, space, workers);
  check_columns_observed(rows);
  return index_of(rows, space);
}

std::unique_ptr<MetricIndex> index_of(const Rows& rows, const Space& space) {
  const SampleView& X = rows.source;
  const MetricIndex::Origin origin{space, rows.boundary.scale, X.cols, rows.has_missing(),
                                   rows.traits()};
  if (!rows.traits().flat) return make_manifold_index(rows, origin);
  return X.is_sparse ? make_sparse_index(rows, origin) : make_dense_index(rows, origin);
}

}  // namespace detail

Nearest nearest_points(SampleView points, SampleView queries, Index k, const Space& space,
                       const Execution& execution) {
  detail::Workers workers(execution);
  workers.stage("neighbours");
  const auto index = detail::make_index("points", points, space, workers);
  detail::check_range("k", k, 1, points.rows);
  detail::refuse_weights("queries", queries);
  Nearest nearest = detail::as_nearest(index->nearest_to("queries", queries, k, workers));
  for (double& rdist : nearest.distances.values) rdist = index->length(rdist);
  detail::unscale(nearest.distances.values, index->scale());
  return nearest;
}

}  // namespace uncrease
