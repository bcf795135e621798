#include "spaces/nearest_frames.hpp"

#include "numeric/arrays.hpp"
#include "spaces/scan.hpp"
#include "spaces/shortlist.hpp"

namespace uncrease::detail {
namespace {

Neighbors winners_by_shortlist(const Shortlist& shortlist, MatrixView frames, const Rows& rows) {
  Neighbors found(rows.size(), 1);
  // In whole tiles, and so that each thread has a few tasks.
  const Index most = std::clamp<Index>(rows.size() / (4 * 48 * rows.workers.count()), 2, 16);
  const Index grain = 48 * std::min(most, grain_for(frames.rows * frames.cols / 4));
  rows.workers.for_ranges(rows.size(), grain, [&](Index first, Index last, Index) {
    Vector values;
    Shortlist::Scratch scratch;
    shortlist.winners(rows.read(first, last, values), scratch, &found.indices[first],
                      &found.keys[first]);
  });
  return found;
}

}  // namespace

Neighbors nearest_of(MatrixView frames, const Rows& rows, Index k, const Vector& offsets) {
  if (rows.traits().euclidean_keys && rows.traits().straight) {
    if (rows.source.is_sparse && !rows.has_gaps())
      return nearest_of_sparse(frames, rows, k, offsets);
    const Shortlist shortlist(frames, rows.workers, offsets, rows.has_gaps());
    return k == 1 ? winners_by_shortlist(shortlist, frames, rows) : shortlist.nearest(rows, k);
  }
  const Frames arranged = rows.metric().arrange(frames);
  const auto fill = [&](Index row, double* keys, Vector& scratch) {
    rows.metric().keys(rows.read(row, row + 1, scratch).data, arranged, keys);
    for (Index i = 0; i < size_of(offsets); ++i) keys[i] += offsets[i];
  };
  return scan(rows.size(), frames.rows, k, rows.metric().cost(frames.cols), rows.workers, fill,
              any_point);
}

Nearest as_nearest(const Neighbors& found) {
  Nearest nearest{IndexMatrix(found.rows, found.k), Matrix(found.rows, found.k)};
  std::copy_n(found.indices.data(), found.rows * found.k, nearest.indices.row(0));
  std::copy_n(found.keys.data(), found.rows * found.k, nearest.distances.row(0));
  return nearest;
}

Indices labels_of(const Neighbors& found) {
  Indices labels(found.rows);
  for (Index r = 0; r < found.rows; ++r) labels[r] = found.at(r, 0).index;
  return labels;
}

Vector least_keys(const Neighbors& found) {
  Vector keys(found.rows);
  for (Index r = 0; r < found.rows; ++r) keys[r] = found.at(r, 0).key;
  return keys;
}

}  // namespace uncrease::detail
