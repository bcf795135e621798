// Finds each row's best-matching unit, epoch after epoch.
//
// With Euclidean distances, the rows are grouped once into balls around a few pivots. Only points
// near a ball's pivot can be the nearest to one of its rows, so on clustered or low-dimensional
// data most points are ruled out at once. The ball's quantized rows rule out most of the rest. All
// bounds allow for rounding, so the bits are those of brute force.
#pragma once

#include "search/cache/balls.hpp"
#include "search/nearest.hpp"
#include "search/rounded/nearest.hpp"

namespace uncrease::detail {

/// The search does not read most rows, so their distances may be left until they are needed.
struct Winners {
  /// Computes the reduced distances of some rows, unless they are known.
  void measure(const Rows& rows, Index first, Index last) const;
  [[nodiscard]] Neighbors measured(const Rows& rows) const;

  Neighbors found;
  Matrix points;  ///< empty if the distances are known
  Vector offsets;
};

class WinnerSearch {
 public:
  struct Caches {
    Lazy<RowCache> balls;
    Lazy<RoundedBlocks> rounded;
  };
  using Memory = std::shared_ptr<const Caches>;
  static Memory new_memory() { return std::make_shared<Caches>(); }

  /// Borrows the rows, which will be compared with about `point_count` points. Pass a memory if
  /// they will be searched many times. All searches of the same encoded rows may share it.
  WinnerSearch(const Rows& samples, Index point_count, const Memory& memory = {})
      : rows(samples),
        point_count_(point_count),
        many_epochs_(memory != nullptr),
        cache_(many_epochs_ ? memory : new_memory()) {}

  /// `offsets`, if there are any, are added to the reduced distances.
  [[nodiscard]] Winners winners(MatrixView points, const Vector& offsets) const;
  /// The same for the complete rows, which have faster methods. `others` searches the rest.
  [[nodiscard]] Winners winners(MatrixView points, const Vector& offsets,
                                const std::function<Neighbors(const Rows&)>& others) const;

  /// As nearest_rounded. All searches that share a memory must have the same origin and scale.
  [[nodiscard]] Neighbors rounded(MatrixView points, Index k, const Vector& origin,
                                  double scale) const {
    if (!many_epochs_) return nearest_rounded(points, rows, k, origin, scale);
    return nearest_rounded(points, rows, k, origin, scale,
                           cache_->rounded.get([this] { return room_for(rows); }));
  }

  const Rows& rows;

 private:
  [[nodiscard]] Winners of_complete_rows(MatrixView points, const Vector& offsets) const;

  Index point_count_;
  bool many_epochs_;
  Memory cache_;
};

}  // namespace uncrease::detail
