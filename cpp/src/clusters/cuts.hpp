// A tree of clusters in SciPy's form, and its cuts.
#pragma once

#include "numeric/arrays.hpp"
#include "uncrease/clusters.hpp"

namespace uncrease::detail {

/// The strength that is stored for a split that is too small to count.
inline constexpr double kNoStrength = -1000;

/// Joins the clusters of two members.
struct Merge {
  Index first;
  Index second;
  double height = 0;
  double strength = kNoStrength;
};

/// Skips the merges within a cluster, and makes the heights rise, so that each cut has one.
ClusterTree tree_of(const std::vector<Merge>& merges, Index n_clusters, Vector masses);

/// Appends the merges of a tree that has been checked, with other names for its members.
void append_merges(std::vector<Merge>& merges, const ClusterTree& tree, const Indices& names);

/// A checked tree. Its members are the first nodes, and each merge is another.
struct Branches {
  using Cut = std::vector<bool>;  ///< marks the merges that are undone

  explicit Branches(const ClusterTree& tree);

  /// Gives for each node the top of its cluster.
  [[nodiscard]] Indices below(const Cut& cut) const;
  /// Marks the merges below `top` that have the greatest gain when they are undone.
  [[nodiscard]] Cut best_cut(double threshold, Index top) const;
  /// Numbers the clusters by falling mass. Returns the members' labels, and the clusters' tops.
  [[nodiscard]] std::pair<Indices, Indices> labels(const Cut& cut) const;

  Index count;
  Vector strengths;
  Vector masses;
  std::vector<std::pair<Index, Index>> children;
};

}  // namespace uncrease::detail
