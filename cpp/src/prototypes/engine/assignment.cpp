#include "prototypes/engine/assignment.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "search/cache/winners.hpp"

namespace uncrease {
namespace detail {
namespace {

Rows rows_against(MatrixView prototypes, SampleView X, const Space& space, Workers& workers) {
  const double own = prototype_rows("prototypes", prototypes, space, workers).largest;
  check_not_empty("X", X);
  Rows rows("X", X, space, workers, prototypes.cols);
  rows.choose_scale(own > 0 ? own : rows.largest);
  return rows;
}

Neighbors nearest_in(const Query& query, Index k) {
  return k == 1 ? WinnerSearch(query.rows, query.encoded.rows)
                      .winners(query.encoded, {})
                      .measured(query.rows)
                : nearest_of(query.encoded, query.rows, k);
}

}  // namespace

Rows prototype_rows(const char* name, MatrixView prototypes, Space space, Workers& workers,
                    Index cols) {
  check_not_empty(name, prototypes);
  space.ignore_missing = false;
  return {name, prototypes, space, workers, cols};
}

Matrix encode_prototypes(MatrixView prototypes, const Rows& rows) {
  Matrix encoded = rows.boundary.encode(copy_of(prototypes));
  // Adding 0.0 turns -0.0 into 0.0. A zero-length step then changes no bit, and may be skipped.
  for (double& value : encoded.values) value += 0.0;
  return encoded;
}

Query::Query(MatrixView prototypes, SampleView X, const Space& space, Workers& workers)
    : rows(rows_against(prototypes, X, space, workers)),
      encoded(encode_prototypes(prototypes, rows)) {}

}  // namespace detail

using namespace detail;

Nearest nearest_prototypes(MatrixView prototypes, SampleView X, Index k, const Space& space,
                           const Execution& execution) {
  Workers workers(execution);
  const Query query(prototypes, X, space, workers);
  check_range("k", k, 1, prototypes.rows);
  Nearest nearest = as_nearest(nearest_in(query, k));
  query.rows.boundary.to_distances(nearest.distances.values);
  return nearest;
}

Matrix prototype_distances(MatrixView prototypes, SampleView X, const Space& space,
                           const Execution& execution) {
  Workers workers(execution);
  const Query query(prototypes, X, space, workers);
  const Metric& metric = query.rows.metric();
  const PackedPoints packed = metric.arrange(query.encoded);
  Matrix distances = large_matrix(X.rows, prototypes.rows);
  const Index grain = grain_for(packed.size() * metric.cost(packed.dims()) / 4);
  workers.for_ranges(X.rows, grain, [&](Index first, Index last, Index) {
    Vector scratch;
    Vector rdists;
    for (Index r = first; r < last; ++r) {
      rdists.resize(padded(packed.size()));
      metric.rdists(query.rows.read(r, r + 1, scratch).data, packed, rdists.data());
      rdists.resize(packed.size());
      query.rows.boundary.to_distances(rdists);
      std::copy(rdists.begin(), rdists.end(), distances.row(r));
    }
  });
  return distances;
}

double quantization_error(MatrixView prototypes, SampleView X, const Space& space,
                          const Execution& execution) {
  Workers workers(execution);
  const Query query(prototypes, X, space, workers);
  Vector lengths = least_rdists(nearest_in(query, 1));
  for (double& rdist : lengths) rdist = query.rows.traits().length(rdist);
  return query.rows.mean(std::move(lengths)) / query.rows.boundary.scale;
}

Vector imputed_cells(MatrixView prototypes, SampleView X, const Space& space,
                     const Execution& execution) {
  Workers workers(execution);
  Space with_missing = space;
  with_missing.ignore_missing = true;
  const Query query(prototypes, X, with_missing, workers);
  const Rows incomplete = query.rows.subset(query.rows.with_missing(true));
  const Neighbors found = nearest_of(query.encoded, incomplete, 1);
  Vector cells;
  for (Index r = 0; r < incomplete.size(); ++r) {
    if (r % 64 == 0) workers.poll();
    const double* point = prototypes.row(found.indices[r]);
    const Vector row = incomplete.as_given({r}).values;
    const double factor = incomplete.fill_factor(r, point);
    for (Index c = 0; c < X.cols; ++c) {
      if (std::isnan(row[c])) cells.push_back(point[c] * factor);
    }
  }
  unscale(cells, 1);
  return cells;
}

}  // namespace uncrease
