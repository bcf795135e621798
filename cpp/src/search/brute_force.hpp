// The search that computes the exact distance from every query to every point.
#pragma once

#include "search/choose.hpp"
#include "search/neighbors.hpp"

namespace uncrease::detail {

// Searches take a predicate allows(query, point), which tells whether a point may be returned.
inline constexpr auto any_point = [](Index, Node) { return true; };
inline constexpr auto other_point = [](Index query, Node point) { return query != point; };

/// Offers the allowed points among [first, last) to one query's list.
template <class RdistTo, class Allows>
void offer_points(BestK& best, Index query, Index first, Index last, const RdistTo& rdist_to,
                  const Allows& allows) {
  double limit = best.worst().rdist;
  for (auto point = static_cast<Node>(first); point < last; ++point) {
    if (rdist_to(point) > limit || !allows(query, point)) continue;
    best.offer({rdist_to(point), point});
    limit = best.worst().rdist;
  }
}

/// fill(query, rdists, scratch) writes a query's reduced distances to all points. Each takes about
/// `cost` operations.
template <class Fill, class Allows>
Neighbors brute_force(Index queries, Index points, Index k, Index cost, Workers& workers,
                      const Fill& fill, const Allows& allows) {
  Neighbors found(queries, k);
  const Index grain = grain_for(points * (cost + 8) / 4);
  workers.for_ranges(queries, grain, [&](Index first, Index last, Index) {
    Vector rdists(padded(points));
    Vector scratch;
    BestK best(k);
    for (Index q = first; q < last; ++q) {
      fill(q, rdists.data(), scratch);
      offer_points(best, q, 0, points, [&](Node point) { return rdists[point]; }, allows);
      found.take(q, best);
    }
  });
  return found;
}

/// The same in a metric. query_at(query, scratch) gives an encoded query. `offsets` is empty, or
/// is added to each point's reduced distances.
template <class QueryAt, class Allows>
Neighbors brute_force(const Metric& metric, MatrixView points, Index queries,
                      const QueryAt& query_at, Index k, const Allows& allows, Workers& workers,
                      const Vector& offsets = {}) {
  const PackedPoints packed = metric.arrange(points);
  const auto fill = [&](Index query, double* rdists, Vector& scratch) {
    metric.rdists(query_at(query, scratch), packed, rdists);
    for (Index i = 0; i < size_of(offsets); ++i) rdists[i] += offsets[i];
  };
  return brute_force(queries, points.rows, k, metric.cost(points.cols), workers, fill, allows);
}

/// The same for all of some rows.
inline Neighbors brute_force(const Metric& metric, MatrixView points, const Rows& rows, Index k,
                             const Vector& offsets = {}) {
  const auto query_at = [&](Index r, Vector& room) { return rows.read(r, r + 1, room).data; };
  return brute_force(metric, points, rows.size(), query_at, k, any_point, rows.workers, offsets);
}

/// The same for one or two nearest points of complete rows, in a metric that has kernels. The rows
/// fill the SIMD lanes, so none is idle when the points are few.
Neighbors brute_force_by_rows(MatrixView points, const Rows& rows, Index k, const Vector& offsets);

/// Each point's k nearest other points. Every pair is computed once, for both of its ends. With
/// `missing`, the points may hold NaN, and `norm` must skip it.
Neighbors brute_force_pairs(MatrixView points, Index k, const DistanceKernels::Norm& norm,
                            bool missing, Workers& workers);

/// The k nearest points of each row, where both may hold NaN. `norm` must skip it.
Neighbors brute_force_with_missing(MatrixView points, const Rows& rows, Index k,
                                   const DistanceKernels::Norm& norm);

/// Calls visit(block, partner, scratch) once for each unordered pair of blocks, a block with itself
/// first. A block takes the partners that follow it in a ring, so all tasks are about equally long.
template <class Scratch, class Visit>
void for_block_pairs(Index blocks, Workers& workers, const Visit& visit) {
  workers.for_each(blocks, [&](Index block, Index) {
    Scratch scratch;
    for (Index step = 0; step < (blocks + (2 * block < blocks ? 2 : 1)) / 2; ++step) {
      workers.poll();
      visit(block, (block + step) % blocks, scratch);
    }
  });
}

}  // namespace uncrease::detail
