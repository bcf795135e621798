// Builds the kind of index that suits the rows, and defines the public nearest_points.
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "search/nearest.hpp"
#include "search/precomputed_index.hpp"
#include "spaces/columns.hpp"

namespace uncrease {
namespace detail {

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
