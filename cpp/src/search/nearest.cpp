#include "search/nearest.hpp"

#include "numeric/arrays.hpp"
#include "search/brute_force.hpp"
#include "search/filters/dense_filter.hpp"

namespace uncrease::detail {
namespace {

Neighbors winners_by_shortlist(const DenseFilter& shortlist, MatrixView encoded, const Rows& rows) {
  Neighbors found(rows.size(), 1);
  // In whole tiles, and so that each thread has a few tasks.
  const Index most = std::clamp<Index>(rows.size() / (4 * 48 * rows.workers.count()), 2, 16);
  const Index grain = 48 * std::min(most, grain_for(encoded.rows * encoded.cols / 4));
  rows.workers.for_ranges(rows.size(), grain, [&](Index first, Index last, Index) {
    Vector values;
    DenseFilter::Scratch scratch;
    shortlist.winners(rows.read(first, last, values), scratch, &found.indices[first],
                      &found.rdists[first]);
  });
  return found;
}

}  // namespace

Neighbors nearest_of(MatrixView encoded, const Rows& rows, Index k, const Vector& offsets) {
  if (rows.traits().euclidean_rdists && rows.traits().straight) {
    if (rows.source.is_sparse && !rows.has_missing())
      return nearest_of_sparse(encoded, rows, k, offsets);
    const DenseFilter shortlist(encoded, rows.workers, offsets, rows.has_missing());
    return k == 1 ? winners_by_shortlist(shortlist, encoded, rows) : shortlist.nearest(rows, k);
  }
  const PackedPoints arranged = rows.metric().arrange(encoded);
  const auto fill = [&](Index row, double* rdists, Vector& scratch) {
    rows.metric().rdists(rows.read(row, row + 1, scratch).data, arranged, rdists);
    for (Index i = 0; i < size_of(offsets); ++i) rdists[i] += offsets[i];
  };
  return scan(rows.size(), encoded.rows, k, rows.metric().cost(encoded.cols), rows.workers, fill,
              any_point);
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
