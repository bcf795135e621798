// Measures a neighbour graph, and decides what its shape is called.
#pragma once

#include "embedding/nodes.hpp"
#include "shape/dimension.hpp"
#include "shape/persistence.hpp"
#include "shape/skeleton.hpp"
#include "uncrease/clusters.hpp"
#include "uncrease/shape.hpp"

namespace uncrease::detail::shape {

struct Verdict {
  Shape::Name name;
  Index dimension;
  Patches patches;
  Skeleton skeleton;
  std::vector<Loop> loops;  ///< all candidates
  Index n_loops;
  Index n_clusters = 0;
};

/// The measurements of a neighbour graph. It is clustered only if the name depends on that.
class Survey {
 public:
  Survey(const NeighborGraph& graph, const Space& space, NeighborSearch neighbors,
         Workers& workers);

  Verdict verdict();

  const Nodes nodes;
  const Indices of_rows;
  const Surroundings around;
  const Matrix coordinates;
  const Patches patches;
  const Matrix separations;
  const Skeleton skeleton;
  const Spectra spectra;

 private:
  const ClusterTree& tree();
  Indices labels(std::optional<double> resolution = {});
  /// Gives each patch's piece, if there are several. Firm clusters that touch are one piece, unless
  /// the data fills a flat space, where such clusters are all the shape that there is.
  std::optional<Indices> pieces(bool fills_space);
  /// Names the arrangement of the clusters. The arguments describe the data within them.
  Verdict of_clusters(Skeleton within, std::vector<Loop> loops, Index n_loops);

  const NeighborGraph& graph_;
  ClusteringOptions clustering_;
  Workers& workers_;
  std::optional<ClusterTree> tree_;
};

}  // namespace uncrease::detail::shape
