// Measures a neighbour graph, and decides what its shape is called.
#pragma once

#include "embedding/nodes.hpp"
#include "shape/dimension.hpp"
#include "shape/persistence.hpp"
#include "shape/skeleton.hpp"
#include "uncrease/clusters.hpp"
#include "uncrease/shape.hpp"

namespace uncrease::detail::shape {

struct Loops {
  std::vector<Loop> candidates;
  double threshold;  ///< the ratio of death to birth above which one counts

  [[nodiscard]] Index n_clear() const;
};

struct Verdict {
  Shape::Name name;
  Index dimension;
  Patches patches;
  Skeleton skeleton;
  Loops loops;
  Index n_loops;
  Index n_clusters = 0;
};

/// The measurements of a neighbour graph. It is clustered only if the name depends on that.
class Survey {
 public:
  Survey(const NeighborGraph& graph, Nodes linked, ClusteringOptions clustering,
         std::optional<ClusterTree> tree, Workers& workers);

  Verdict verdict();

  const Nodes nodes;
  const Indices of_rows;
  const Surroundings around;
  const Matrix coordinates;
  const Patches patches;
  const Matrix separations;
  const Matrix shares;
  const Skeleton skeleton;
  const Matrix paths;
  const Spectra spectra;
  std::optional<ClusterTree> found_tree;

 private:
  const ClusterTree& tree();
  Indices labels(std::optional<double> resolution = {});
  /// Gives each patch's piece, if there are several. Firm clusters that touch are one piece along a
  /// curve. On a surface or in a solid, they are one piece only if no valley of density lies
  /// between them.
  std::optional<Indices> pieces(bool may_touch);
  /// Names the arrangement of the clusters. The arguments describe the data within them.
  Verdict of_clusters(Skeleton within, Loops loops, Index n_loops);

  const NeighborGraph& graph_;
  ClusteringOptions clustering_;
  Workers& workers_;
};

}  // namespace uncrease::detail::shape
