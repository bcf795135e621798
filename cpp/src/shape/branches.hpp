// A tree of long paths through the skeleton, and each node's position along it.
#pragma once

#include "shape/skeleton.hpp"

namespace uncrease::detail::shape {

struct Tree {
  /// The way from the root to a tip.
  struct Path {
    Index parent;  ///< the earlier path that it leaves
    double fork;   ///< how far from the root it does so
  };

  std::vector<Path> paths;
  Indices path_of;  ///< for each patch
  Vector heights;   ///< how far from the root each patch meets its path
  double shortest;  ///< the least length of a branch
};

/// Adds a path to the patch that is farthest from the tree, while that is far enough.
Tree grow_tree(MatrixView geodesics, Index root);

/// Cuts the paths where others leave them, and numbers the parts outwards from the root.
Indices branch_labels(const Tree& tree);

/// Keeps the edges within a patch, and those between linked patches.
Graph without_shortcuts(const Graph& graph, const Indices& of_nodes, const Links& links);

/// Each node's smoothed geodesic distance from the root, scaled to run from 0 to 1.
Vector positions_from(Index root, const Graph& graph, const CompactGraph& compact,
                      Workers& workers);

/// The outermost node of a patch at one end.
Index end_node(const CompactGraph& graph, const Indices& of_nodes, MatrixView geodesics,
               Workers& workers);

}  // namespace uncrease::detail::shape
