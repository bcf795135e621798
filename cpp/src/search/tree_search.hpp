// Exact searches in a k-d tree. The points of one query leaf descend it together, each under its
// own bound, so that boxes are tested in lanes and a leaf is read once for all of them.
#pragma once

#include <functional>

#include "search/kd_tree.hpp"
#include "search/neighbors.hpp"
#include "spaces/distance_kernels.hpp"

namespace uncrease::detail {

/// For a tree whose coordinates only bound the distance from below.
struct Refinement {
  std::function<void(Node query, const Node* points, Index count, double* rdists)> rdists;
  /// How far from a query a point with this key can lie in the tree, less that point's own slack.
  std::function<double(Node query, double rdist)> reach;
  const Vector& cell_slacks;  ///< the largest slack of any point in each cell
};

struct TreeSearch {
  const KdTree& points;
  const KdTree& queries;  ///< the same object, if points look for their nearest others
  const DistanceKernels::Norm& norm;
  Workers& workers;
  const Refinement* refinement = nullptr;

  [[nodiscard]] Neighbors nearest(Index k) const;
  /// The shortest link out of each island but the largest.
  [[nodiscard]] std::vector<Link> shortest_bridges(const ComponentLabels& labelled) const;

  /// Keys per query that these searches compute, estimated from a few leaves.
  [[nodiscard]] double nearest_cost(Index k) const;
  [[nodiscard]] double bridges_cost(const ComponentLabels& labelled) const;
};

}  // namespace uncrease::detail
