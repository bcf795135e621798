// Each row's nearest frame, epoch after epoch.
//
// Where keys are Euclidean, the rows are grouped once around a few pivots. Only points near its
// pivot can win a row, so on clustered or thin data a group meets a small share of the points.
#pragma once

#include <vector>

#include "numeric/lazy.hpp"
#include "spaces/nearest_frames.hpp"

namespace uncrease::detail {

class WinnerSearch {
 public:
  /// Borrows the rows. `point_count` tells how much grouping is worth.
  WinnerSearch(const Rows& samples, Index point_count) : rows(samples), point_count_(point_count) {}

  /// `offsets`, if there are any, are added to the keys.
  [[nodiscard]] Neighbors winners(MatrixView points, const Vector& offsets) const;

  const Rows& rows;

 private:
  // The rows members[first .. last) lie within `radius` of a pivot.
  struct Group {
    Index pivot;
    Index first;
    Index last;
    double radius;
  };
  struct Grouping {
    Matrix pivots;
    std::vector<Node> members;
    std::vector<Group> groups;
  };

  [[nodiscard]] Grouping group_rows() const;
  [[nodiscard]] Indices contenders(const double* pivot, double group_radius, MatrixView points,
                                   const Frames& panels, const Vector& offsets) const;

  Index point_count_;
  Lazy<Grouping> grouping_;
};

}  // namespace uncrease::detail
