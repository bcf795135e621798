// For each of some queries, the points that may yet be among its k nearest.
#pragma once

#include <array>

#include "search/counting_sort.hpp"
#include "search/filters/estimates.hpp"
#include "spaces/distance_kernels.hpp"

namespace uncrease::detail {

/// Borrows its arguments. Threads may work on different queries.
class Candidates {
 public:
  /// Estimates come in tiles of up to this side, a multiple of the kernels' rows and of kPanel.
  static constexpr Index kTile = 192;

  Candidates(MatrixView points, const DistanceKernels::Norm& exact, const Estimates& estimates,
             MatrixView queries, const Estimates::Queries& prepared, Index k,
             const Workers& workers);

  void add(Index query, Node point, float estimate) {
    const Index at = query * capacity_ + sizes_[query];
    values_[at] = estimate;
    listed_[at] = point;
    sizes_[query] += estimate < limits[query] && point <= last_rows_[query] ? 1 : 0;
    if (sizes_[query] == capacity_) make_room(query);
  }

  /// Gives a query that has no limit yet a first one, from a tile's row in which at most one point
  /// is not allowed. That is much cheaper than adding the whole row.
  void survey_row(Index query, const float* estimates, Index cols) {
    if (limits[query] == std::numeric_limits<float>::infinity()) set_limit(query, estimates, cols);
  }

  /// Adds the points of a tile's row whose estimates are below the query's limit. point_at(column)
  /// names each, or gives kNoNode for one that is not allowed.
  template <class PointAt>
  void add_row(Index query, const float* estimates, Index cols, const PointAt& point_at) {
    std::array<Node, kTile> hits;
    const Index count = estimates_.kernels.below_limit(estimates, cols, limits[query], hits.data());
    for (Index h = 0; h < count; ++h) add(query, point_at(hits[h]), estimates[hits[h]]);
  }

  /// Writes the nearest points of the queries [first, last) to found's rows row_of(query).
  template <class RowOf>
  void finish(Index first, Index last, const Neighbors& found, const RowOf& row_of) {
    Ranked ranked(capacity_, steps_);
    for (Index query = first; query < last; ++query) tighten(query);
    for (Index query = first; query < last; ++query) {
      if (query + 1 < last) prefetch_row(query + 1);
      rank(query, ranked);
      for (Index i = 0, at = row_of(query) * k_; i < k_; ++i, ++at) {
        found.indices[at] = listed_[query * capacity_ + ranked.order[i]];
        found.rdists[at] = ranked.rdists[ranked.order[i]];
      }
    }
  }

  std::vector<float> limits;

 private:
  struct Ranked {
    Ranked(Index capacity, const StepKernels& kernels)
        : rdists(capacity), order(capacity), by_counting(capacity, kernels) {}

    Vector rdists;            // of the candidates, in their order
    std::vector<Node> order;  // their positions, nearest first
    CountingSort by_counting;
  };

  void set_limit(Index query, const float* estimates, Index cols);
  void make_room(Index query);
  void tighten(Index query);
  void prefetch_row(Index query) const;
  void rank(Index query, Ranked& ranked) const;
  template <class Stays>
  void keep(Index query, const Stays& stays);

  MatrixView points_;
  const DistanceKernels::Norm& exact_;
  const StepKernels& steps_;
  const Estimates& estimates_;
  MatrixView queries_;
  const Estimates::Queries& prepared_;
  Index k_;
  Index capacity_;
  Buffer<float> values_;
  Buffer<Node> listed_;
  Indices sizes_;
  std::vector<Node> last_rows_;  // of those that can still win
};

}  // namespace uncrease::detail
