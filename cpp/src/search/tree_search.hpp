// Exact searches in a k-d tree. The queries have a tree too, and those of one leaf descend
// together, each with its own limit. So a box is tested against all of them in SIMD lanes. The
// distance to a box never exceeds that to a point in it, even after rounding, so the bits are brute
// force's.
#pragma once

#include <functional>

#include "search/bridge_search.hpp"
#include "search/kd_tree.hpp"
#include "spaces/distance_kernels.hpp"

namespace uncrease::detail {

/// Computes the true distances, for a tree whose coordinates only bound them from below.
struct Refinement {
  std::function<void(Node query, const Node* points, Index count, double* rdists)> rdists;
  /// The largest distance in the tree at which a point can have this reduced distance from the
  /// query, not counting that point's own slack.
  std::function<double(Node query, double rdist)> reach;
  const Vector& box_slacks;  ///< the largest slack of any point in each box
};

struct TreeSearch {
  const KdTree& points;
  const KdTree& queries;  ///< the same object, if points look for their nearest others
  const DistanceKernels::Norm& norm;
  Workers& workers;
  const Refinement* refinement = nullptr;

  [[nodiscard]] Neighbors nearest(Index k) const;
  /// The shortest edge out of each component but the largest.
  [[nodiscard]] std::vector<Link> shortest_bridges(const ComponentLabels& components) const;

  /// The distances per query that these searches compute, as a share of the points. It is estimated
  /// from a few leaves.
  [[nodiscard]] double nearest_share(Index k) const;
  [[nodiscard]] double bridges_share(const ComponentLabels& components) const;
};

}  // namespace uncrease::detail
