#include "spaces/point_set.hpp"

#include "numeric/checks.hpp"
#include "spaces/precomputed_points.hpp"

namespace uncrease {

std::unique_ptr<detail::PointSet> detail::make_point_set(const char* name, MatrixView X,
                                                         const Space& space, Workers& workers) {
  check_shape(name, X);
  check_not_empty(name, X);
  if (space.kind == Space::Kind::precomputed) return make_precomputed_points(name, X);
  if (space.is_manifold()) return make_manifold_points(name, X, space, workers);
  return make_flat_points(name, X, space.kind);
}

Nearest nearest_points(MatrixView points, MatrixView queries, Index k, const Space& space,
                       const Execution& execution) {
  detail::Workers workers(execution);
  workers.stage("neighbours");
  const auto set = detail::make_point_set("points", points, space, workers);
  detail::check_range("k", k, 1, points.rows);
  return detail::as_nearest(set->nearest_to("queries", queries, k, workers), set->scale(),
                            [&](double key) { return set->length(key); });
}

}  // namespace uncrease
