// Each row's nearest frame, epoch after epoch.
//
// Where keys are Euclidean, the rows are grouped once into balls around a few pivots. Only points
// near its pivot can win a row, so on clustered or thin data a ball meets a small share of the
// points. Each ball keeps a sketch of its rows, from which it rules out most of those.
#pragma once

#include "search/cache/balls.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {

/// Most rows are not read to find their winners, so their keys may be left until something reads
/// them.
struct Winners {
  /// Fills in the keys of some rows, if they are missing.
  void measure(const Rows& rows, Index first, Index last) const;
  [[nodiscard]] Neighbors measured(const Rows& rows) const;

  Neighbors found;
  Matrix points;  ///< none if the keys are known
  Vector offsets;
};

class WinnerSearch {
 public:
  using Memory = std::shared_ptr<const Lazy<Grouping>>;
  static Memory new_memory() { return std::make_shared<Lazy<Grouping>>(); }

  /// Borrows the rows. `point_count` tells how much grouping is worth. A memory is for rows that
  /// will be searched many times, and all searches of the same frames may share it.
  WinnerSearch(const Rows& samples, Index point_count, const Memory& memory = {})
      : rows(samples),
        point_count_(point_count),
        lasting_(memory != nullptr),
        grouping_(lasting_ ? memory : new_memory()) {}

  /// `offsets`, if there are any, are added to the keys.
  [[nodiscard]] Winners winners(MatrixView points, const Vector& offsets) const;

  const Rows& rows;

 private:
  [[nodiscard]] bool grouping_pays() const;

  Index point_count_;
  bool lasting_;
  Memory grouping_;
};

}  // namespace uncrease::detail
