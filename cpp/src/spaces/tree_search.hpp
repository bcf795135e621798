// Exact searches in a k-d tree. The points of one query leaf descend it together, each under its
// own bound, so that boxes are tested in lanes and a leaf is read once for all of them.
#pragma once

#include <functional>

#include "spaces/distance_kernels.hpp"
#include "spaces/kd_tree.hpp"
#include "spaces/neighbors.hpp"

namespace uncrease::detail {

/// For a tree whose coordinates only bound the distance from below, to within `slack`.
struct Refinement {
  std::function<void(Node query, const Node* points, Index count, double* keys)> keys;
  double slack = 0;
};

struct TreeSearch {
  const KdTree& points;
  const KdTree& queries;  ///< the same object, if points look for their nearest others
  const DistanceKernels::Norm& norm;
  Workers& workers;
  const Refinement* refinement = nullptr;

  [[nodiscard]] Neighbors nearest(Index k) const;
  /// The shortest link out of each island but the largest.
  [[nodiscard]] std::vector<Link> shortest_exits(const Islands& islands) const;

  /// Keys per query that these searches compute, estimated from a few leaves.
  [[nodiscard]] double nearest_cost(Index k) const;
  [[nodiscard]] double exits_cost(const Islands& islands) const;
};

}  // namespace uncrease::detail
