// Hierarchical clustering of a model's prototypes.
#pragma once

#include <cstdint>

#include "uncrease/spaces.hpp"

namespace uncrease {

/// What it costs to join two clusters. Each prototype counts with the weight of its rows.
enum class Linkage : std::uint8_t {
  graph,    ///< their sizes over the edges between them in the rows' neighbour graph
  ward,     ///< the squared error that the join adds
  average,  ///< the mean distance between their prototypes
};

struct ClusterTree {
  /// A SciPy linkage matrix over the K prototypes. Row i holds the two clusters that form cluster
  /// K + i, the height of that join, and the number of prototypes in it.
  Matrix merges;
  Index n_clusters = 1;  ///< the number of clusters that the data shows
};

/// Clusters the prototypes hierarchically. Those without rows first join their nearest.
ClusterTree cluster_tree(MatrixView prototypes, SampleView X, Linkage linkage = Linkage::graph,
                         const Space& space = {}, const Execution& execution = {});

/// Returns each prototype's cluster. Clusters are numbered in order of their first prototype.
Indices cut_tree(const ClusterTree& tree, std::optional<Index> n_clusters = {});

/// Cuts the tree of the graph linkage. By default the number of clusters is chosen from the data.
Indices cluster_prototypes(MatrixView prototypes, SampleView X,
                           std::optional<Index> n_clusters = {}, const Space& space = {},
                           const Execution& execution = {});

}  // namespace uncrease
