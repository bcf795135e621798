// Each row's nearest Euclidean point, epoch after epoch.
//
// The rows are grouped once around a few pivots. Only points near its
// pivot can win a row, so on clustered or thin data a group meets a small share of the points.
#pragma once

#include <vector>

#include "numeric/scaling.hpp"
#include "numeric/workers.hpp"
#include "spaces/movable_points.hpp"
#include "spaces/neighbors.hpp"

namespace uncrease::detail {

class WinnerSearch {
 public:
  /// `point_count` tells how much grouping is worth.
  WinnerSearch(const ScaledRows& samples, Index point_count, Workers& workers);

  /// `offsets`, if there are any, are added to the squared distances.
  [[nodiscard]] Neighbors winners(MatrixView points, const Vector& offsets) const;

  const ScaledRows rows;

 private:
  // The rows members_[first .. last) lie within `radius` of a pivot.
  struct Group {
    Index pivot;
    Index first;
    Index last;
    double radius;
  };

  [[nodiscard]] Indices contenders(const Group& group, MatrixView points,
                                   const FlatPrototypes& panels, const Vector& offsets) const;

  Workers& workers_;
  Matrix pivots_;
  std::vector<Node> members_;
  std::vector<Group> groups_;  // none if grouping would not pay
};

}  // namespace uncrease::detail
