// Clusters of rows, and of a model's prototypes, at the bottlenecks of the rows' neighbour graph.
#pragma once

#include <cstdint>

#include "uncrease/neighbor_graph.hpp"

namespace uncrease {

/// What it costs to join two clusters. Each prototype counts with the weight of its rows.
enum class Linkage : std::uint8_t {
  graph,    ///< their sizes over the edges between them in the rows' neighbour graph
  ward,     ///< the squared error that the join adds
  average,  ///< the mean distance between their prototypes
};

/// The joins of K members, which are rows or prototypes.
struct ClusterTree {
  /// A SciPy linkage matrix. Row i holds the two clusters that form cluster K + i, the height of
  /// that join, and the number of members in it.
  Matrix merges;
  Index n_clusters = 1;  ///< the number of clusters that the data shows
  Vector strengths;      ///< for each merge, the evidence for undoing it
  Vector masses;         ///< the weight of each member
};

struct ClusteringOptions {
  std::optional<Index> n_clusters;        ///< by default it is chosen from the data
  double resolution = 1;                  ///< higher values give more clusters
  std::optional<Index> min_cluster_size;  ///< in rows, or in their weight
  Vector weights;                         ///< none, or one for each row
  Space space;
  NeighborSearch neighbors = NeighborSearch::automatic;
};

struct ClusteringModel {
  Indices labels;     ///< cluster 0 is the largest
  ClusterTree tree;   ///< over the rows
  Vector membership;  ///< the share of a row's edges that stay in its cluster
  /// The weight of those edges, which is greatest for typical rows. It is 0 for duplicates and for
  /// rows that were left out of the graph.
  Vector typicality;
  SharedRows points;  ///< none for precomputed distances
  Space space;
  Indices originals;  ///< for each row, the row that stands for it in the graph
  Vector radii;       ///< for each node of the graph, its distance from its fifth neighbour
  Index n_neighbors = 0;
  std::optional<double> neighbor_recall;  ///< as measured, if the neighbours are approximate
};

struct Assignment {
  Indices labels;
  Vector scores;  ///< how typical each row is; lower is stranger
};

/// Clusters the rows, and keeps a copy of them for clustering_predict.
ClusteringModel clustering_fit(SampleView X, const ClusteringOptions& options = {},
                               const Execution& execution = {});
/// Clusters the rows of a neighbour graph, which the model then shares.
ClusteringModel clustering_fit(const NeighborGraph& X, const ClusteringOptions& options = {},
                               const Execution& execution = {});

/// Assigns each new row to the cluster of its nearest training rows.
Assignment clustering_predict(const ClusteringModel& model, SampleView X,
                              const Execution& execution = {});
/// The same for new rows that each list their distances to some of the training rows.
Assignment clustering_predict_graph(const ClusteringModel& model, const Graph& X);

/// Clusters the prototypes hierarchically. Those without rows first join their nearest.
ClusterTree cluster_tree(MatrixView prototypes, SampleView X, Linkage linkage = Linkage::graph,
                         const Space& space = {}, const Execution& execution = {});

/// Returns each member's cluster, where cluster 0 is the largest. By default that is the tree's own
/// cut. `within` names one of its clusters, and only that is cut: into `n_clusters` parts, by the
/// resolution, or else in two. Its largest part keeps its number, and the others come last.
Indices cut_tree(const ClusterTree& tree, std::optional<Index> n_clusters = {},
                 std::optional<double> resolution = {}, std::optional<Index> within = {});

/// Cuts the tree of the graph linkage. By default the number of clusters is chosen from the data.
Indices cluster_prototypes(MatrixView prototypes, SampleView X,
                           std::optional<Index> n_clusters = {}, const Space& space = {},
                           const Execution& execution = {});

}  // namespace uncrease
