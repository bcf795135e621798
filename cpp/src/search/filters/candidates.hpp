// For each of some queries, the points that may still be among its k nearest.
//
// A point is dropped only if its estimate exceeds Estimates::limit of the k-th smallest estimate.
// Exact distances rank the rest, so the result has the bits of brute force.
#pragma once

#include <array>
#include <mutex>

#include "search/counting_sort.hpp"
#include "search/filters/estimates.hpp"

namespace uncrease::detail {

/// Borrows its arguments. Threads may work on different queries at once.
class Candidates {
 public:
  /// Estimates come in tiles of up to this side, a multiple of the kernels' rows and of kPanel.
  static constexpr Index kTile = 192;

  Candidates(const Estimates& estimates, MatrixView queries, Index k, const Workers& workers);

  /// Adds the points in one row of a tile whose estimates are below the query's limit.
  /// point_at(column) gives each point, or kNoNode if it is not allowed. `nearly_all` promises that
  /// at most one is not allowed, so that the row can give a new query its first limit cheaply.
  template <class PointAt>
  void add_row(Index query, const float* estimates, Index cols, bool nearly_all,
               const PointAt& point_at) {
    if (nearly_all && limits_[query] == kNoLimit) set_limit(query, estimates, cols);
    std::array<Node, kTile> hits;
    const Index count =
        estimates_.kernels.below_limit(estimates, cols, limits_[query], hits.data());
    for (Index h = 0; h < count; ++h) add(query, point_at(hits[h]), estimates[hits[h]]);
  }

  /// Estimates the tile of the queries from `first` and the points from `start`, and adds its rows.
  /// It holds `lock`, if there is one, while it adds them.
  template <class Allows>
  void add_tile(Index first, Index start, std::vector<float>& tile, bool nearly_all,
                const Allows& allows, std::mutex* lock = nullptr) {
    const Index rows = std::min(kTile, queries_.rows - first);
    const Index cols = padded(std::min(kTile, estimates_.points.rows - start));
    estimates_.fill(prepared, first, rows, start, cols, tile);
    const auto held = lock != nullptr ? std::unique_lock(*lock) : std::unique_lock<std::mutex>();
    for (Index q = first; q < first + rows; ++q) {
      add_row(q, &tile[(q - first) * cols], cols, nearly_all, [&](Node column) {
        const auto point = static_cast<Node>(start + column);
        return allows(q, point) ? point : kNoNode;
      });
    }
  }

  /// Adds the same tile to the queries from `start`. The queries must be the points themselves.
  void add_transposed(Index first, Index start, const std::vector<float>& tile);

  /// Writes the nearest points of the queries [first, last) to the rows row_of(query) of `found`.
  template <class RowOf>
  void finish(Index first, Index last, const Neighbors& found, const RowOf& row_of) {
    Ranked ranked(capacity_, ranks_);
    for (Index query = first; query < last; ++query) tighten(query);
    for (Index query = first; query < last; ++query) {
      if (query + 1 < last) prefetch_candidates(query + 1);
      rank(query, ranked);
      for (Index i = 0, at = row_of(query) * k_; i < k_; ++i, ++at) {
        found.indices[at] = listed_[query * capacity_ + ranked.order[i]];
        found.rdists[at] = ranked.rdists[ranked.order[i]];
      }
    }
  }

  Estimates::Queries prepared;

 private:
  struct Ranked {
    Ranked(Index capacity, const RankKernels& kernels)
        : rdists(capacity), order(capacity), by_counting(capacity, kernels) {}

    Vector rdists;            // of the candidates, in their order
    std::vector<Node> order;  // their positions, nearest first
    CountingSort by_counting;
  };

  void add(Index query, Node point, float estimate) {
    const Index at = query * capacity_ + sizes_[query];
    values_[at] = estimate;
    listed_[at] = point;
    sizes_[query] += estimate < limits_[query] && point <= last_rows_[query] ? 1 : 0;
    if (sizes_[query] == capacity_) make_room(query);
  }
  void set_limit(Index query, const float* estimates, Index cols);
  void make_room(Index query);
  void tighten(Index query);
  void prefetch_candidates(Index query) const;
  void rank(Index query, Ranked& ranked) const;
  template <class Stays>
  void keep(Index query, const Stays& stays);

  const RankKernels& ranks_;
  const Estimates& estimates_;
  MatrixView queries_;
  Index k_;
  Index capacity_;
  std::vector<float> limits_;
  Buffer<float> values_;
  Buffer<Node> listed_;
  Indices sizes_;
  std::vector<Node> last_rows_;  // per query, the highest point that can still be among its nearest
};

}  // namespace uncrease::detail
