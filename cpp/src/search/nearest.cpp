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
  if (!rows.has_missing() && !manhattan)
    return DenseFilter::best_for(points, rows.size(), k, rows.workers, offsets).nearest(rows, k);
  return DenseFilter(points, rows.workers, offsets, rows.has_missing(), manhattan).nearest(rows, k);
}

Neighbors nearest_among_many(Index count, const ReadPoints& read, const Rows& few, Index k) {
  const Index piece = std::max(4 * k, (Index{1} << 20) / few.dims());  // 8 MiB
  std::vector<BestK> best(few.size(), BestK(k));
  std::vector<Vector> scratch(few.workers.count());
  std::mutex lock;
  few.workers.for_ranges(count, piece, [&](Index first, Index last, Index worker) {
    const Neighbors part =
        nearest_of(read(first, last, scratch[worker]), few, std::min(k, last - first));
    const std::scoped_lock held(lock);
    for (Index i = 0; i < part.rows * part.k; ++i)
      best[i / part.k].offer({part.rdists[i], static_cast<Node>(first + part.indices[i])});
  });
  Neighbors found(few.size(), k);
  for (Index r = 0; r < found.rows; ++r) found.take(r, best[r]);
  return found;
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
