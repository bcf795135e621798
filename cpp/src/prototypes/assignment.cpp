#include "prototypes/assignment.hpp"

#include <cmath>

#include "numeric/checks.hpp"
#include "prototypes/training.hpp"
#include "prototypes/winners.hpp"
#include "spaces/movable_points.hpp"
#include "spaces/shortlist.hpp"

namespace uncrease {
namespace detail {
namespace {

// Calls use(row, squared distances to all points) for every row, in parallel.
template <class Use>
void compare_with_all(const MovablePoints& points, const ScaledRows& rows, Workers& workers,
                      const Use& use) {
  const Index grain = grain_for(points.size() * points.cost() / 4);
  workers.for_ranges(rows.rows(), grain, [&](Index first, Index last, Index) {
    Vector values;
    Matrix frames;
    const MatrixView samples = points.prepare(rows.read(first, last, values), frames);
    Vector squares(padded(points.size()));
    for (Index r = 0; r < samples.rows; ++r) {
      points.squared_distances(samples.row(r), squares.data());
      use(first + r, squares);
    }
  });
}

}  // namespace

Query::Query(MatrixView fitted, SampleView X, const Space& space, Workers& workers) {
  const double own = check_samples("prototypes", fitted, space, workers);
  const double largest = check_samples("X", X, space, workers);
  check_columns("X", X, fitted.cols);
  rows = {X, safe_scale(own > 0 ? own : largest)};
  check_reach("X", largest, rows.scale);
  prototypes = scaled_copy(fitted, rows.scale);
}

Neighbors nearest_of(MatrixView points, const ScaledRows& rows, Index k, const Space& space,
                     Workers& workers) {
  if (!space.is_manifold()) {
    return k == 1 ? WinnerSearch(rows, points.rows, workers).winners(points, {})
                  : Shortlist(points, workers).nearest(rows, k);
  }
  Neighbors found(rows.rows(), k);
  compare_with_all(*make_movable(points, space, workers), rows, workers,
                   [&](Index row, const Vector& squares) {
                     BestK best(k);
                     for (Node point = 0; point < points.rows; ++point) {
                       best.offer({squares[point], point});
                     }
                     found.take(row, best);
                   });
  return found;
}

Indices labels_of(const Neighbors& found) {
  Indices labels(found.rows);
  for (Index r = 0; r < found.rows; ++r) labels[r] = found.at(r, 0).index;
  return labels;
}

double mean_key(const Neighbors& found) {
  Vector keys(found.rows);
  for (Index r = 0; r < found.rows; ++r) keys[r] = found.at(r, 0).key;
  return blocked_mean(keys);
}

}  // namespace detail

Nearest nearest_prototypes(MatrixView prototypes, SampleView X, Index k, const Space& space,
                           const Execution& execution) {
  detail::Workers workers(execution);
  const detail::Query query(prototypes, X, space, workers);
  detail::check_range("k", k, 1, prototypes.rows);
  return detail::as_nearest(detail::nearest_of(query.prototypes, query.rows, k, space, workers),
                            query.rows.scale, [](double key) { return std::sqrt(key); });
}

Matrix prototype_distances(MatrixView prototypes, SampleView X, const Space& space,
                           const Execution& execution) {
  detail::Workers workers(execution);
  const detail::Query query(prototypes, X, space, workers);
  Matrix distances(X.rows, prototypes.rows);
  detail::compare_with_all(*detail::make_movable(query.prototypes, space, workers), query.rows,
                           workers, [&](Index row, const Vector& squares) {
                             for (Index k = 0; k < distances.cols; ++k) {
                               distances(row, k) = std::sqrt(squares[k]);
                             }
                           });
  detail::unscale(distances.values, query.rows.scale);
  return distances;
}

double quantization_error(MatrixView prototypes, SampleView X, const Space& space,
                          const Execution& execution) {
  detail::Workers workers(execution);
  const detail::Query query(prototypes, X, space, workers);
  const auto found = detail::nearest_of(query.prototypes, query.rows, 1, space, workers);
  for (Index r = 0; r < found.rows; ++r) found.keys[r] = std::sqrt(found.keys[r]);
  return detail::mean_key(found) / query.rows.scale;
}

}  // namespace uncrease
