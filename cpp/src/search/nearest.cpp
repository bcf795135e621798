#include "search/nearest.hpp"

#include "search/filters/dense_filter.hpp"
#include "search/filters/sparse_filter.hpp"

namespace uncrease::detail {

Neighbors nearest_of(MatrixView points, const Rows& rows, Index k, const Vector& offsets) {
  if (choose_without_index(rows, points.rows) == SearchMethod::brute_force) {
    if (k <= 2 && should_search_by_rows(rows)) return brute_force_by_rows(points, rows, k, offsets);
    return brute_force(rows.metric(), points, rows, k, offsets);
  }
  const bool manhattan = rows.traits().manhattan_rdists;
  if (rows.source.is_sparse && !rows.has_missing() && !manhattan)
    return nearest_of_sparse(points, rows, k, offsets);
  return DenseFilter(points, rows.workers, offsets, rows.has_missing(), manhattan).nearest(rows, k);
}

Nearest as_nearest(const Neighbors& found) {
  Nearest nearest{IndexMatrix(found.rows, found.k), Matrix(found.rows, found.k)};
  std::copy_n(found.indices.data(), found.rows * found.k, nearest.indices.row(0));
  std::copy_n(found.rdists.data(), found.rows * found.k, nearest.distances.row(0));
  return nearest;
}

Indices labels_of(const Neighbors& found) {
  Indices labels(found.rows);
  for (Index r = 0; r < found.rows; ++r) labels[r] = found.at(r, 0).index;
  return labels;
}

Vector least_rdists(const Neighbors& found) {
  Vector rdists(found.rows);
  for (Index r = 0; r < found.rows; ++r) rdists[r] = found.at(r, 0).rdist;
  return rdists;
}

}  // namespace uncrease::detail
