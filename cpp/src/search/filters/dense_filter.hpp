// Exact searches in many dimensions. Float32 estimates keep every point that could be
// among the nearest, and exact distances decide among those, so the bits are those of brute force.
#pragma once

#include "search/brute_force.hpp"
#include "search/filters/candidates.hpp"

namespace uncrease::detail {

/// Borrows the points.
class DenseFilter {
 public:
  /// `offsets` is empty, or is added to each point's reduced distances; it needs k = 1. With
  /// `missing`, queries may hold NaN. `manhattan` allows neither.
  DenseFilter(MatrixView points, Workers& workers, Vector offsets = {}, bool missing = false,
              bool manhattan = false, bool quantized = false)
      : offsets_(std::move(offsets)),
        estimates_(points, offsets_, missing, manhattan, quantized, workers) {}

  /// The faster filter for complete Euclidean rows, when so many queries seek their k nearest.
  static DenseFilter best_for(MatrixView points, Index queries, Index k, Workers& workers,
                              const Vector& offsets = {});

  [[nodiscard]] Neighbors nearest(const Rows& queries, Index k) const;
  [[nodiscard]] Neighbors nearest_others(Index k, Workers& workers) const;
  /// The share of the points that the filter keeps, when a few of them seek their k nearest.
  [[nodiscard]] double passing_share(Index k) const;

  /// read(first, last, scratch) gives a block of the queries.
  template <class Read, class Allows>
  Neighbors search(Index queries, const Read& read, Index k, const Allows& allows,
                   Workers& workers) const {
    constexpr bool kAllowsAll = std::is_same_v<const Allows, decltype(any_point)>;
    Neighbors found(queries, k);
    workers.for_ranges(queries, Candidates::kTile, [&](Index first, Index last, Index) {
      Vector scratch;
      Candidates candidates(estimates_, read(first, last, scratch), k, workers);
      std::vector<float> tile;
      for (Index start = 0; start < estimates_.points.rows; start += Candidates::kTile) {
        workers.poll();
        candidates.add_tile(0, start, tile, kAllowsAll,
                            [&](Index query, Node point) { return allows(first + query, point); });
      }
      candidates.finish(0, last - first, found, [first](Index q) { return first + q; });
    });
    return found;
  }

  struct Scratch {
    Estimates::Queries prepared;
    std::vector<float> tile;
    std::vector<Node> hits;
    std::vector<const double*> lefts;
    std::vector<const double*> rights;
    Vector sums;
  };
  /// Finds the nearest point, or the k = 2 nearest, of each query, on the calling thread. It
  /// estimates a query's distances to all points at once, and so needs no list of candidates.
  void best_matches(MatrixView queries, Index k, Scratch& scratch, Node* indices,
                    double* rdists) const;

 private:
  Vector offsets_;
  Estimates estimates_;
};

}  // namespace uncrease::detail
