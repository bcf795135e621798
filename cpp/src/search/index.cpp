#include "search/index.hpp"

#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "search/nearest.hpp"
#include "search/precomputed_index.hpp"
#include "spaces/columns.hpp"

namespace uncrease {
namespace detail {

Neighbors SearchIndex::nearest_in_cells(const Probes& probes, Index k, Workers& workers) const {
  Neighbors found(size(), k);
  const Rdists rdists_of = rdists(workers);
  workers.for_ranges(size(), 16, [&](Index first, Index last, Index) {
    BestK best(k);
    Vector own;
    for (Index row = first; row < last; ++row) {
      probes.for_cells_of(row, [&](Index cell) {
        const std::vector<Node>& members = probes.members[cell];
        own.resize(members.size());
        rdists_of(row, members.data(), static_cast<Index>(members.size()), own.data());
        for (std::size_t i = 0; i < members.size(); ++i) {
          if (members[i] != row) best.offer({own[i], members[i]});
        }
      });
      found.take(row, best);
    }
  });
  return found;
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
  if (X.is_sparse) return make_sparse_index(rows, origin);
  // Without all cells there is no triangle inequality, and without kernels no bound on a box.
  if (rows.has_missing() || rows.traits().norm == nullptr) return make_scanned_index(rows, origin);
  return make_flat_index(rows, origin);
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
