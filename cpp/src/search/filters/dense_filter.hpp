// Exact Euclidean searches in many dimensions: float32 estimates name every point that could be
// among the nearest, and the exact keys decide.
#pragma once

#include <memory>

#include "search/brute_force.hpp"
#include "search/filters/estimates.hpp"
#include "spaces/distance_kernels.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

class DenseFilter {
 public:
  /// `offsets` are added to the keys of winners(). The other searches take none. With `gaps`,
  /// the queries of nearest() and winners() may hold NaN.
  DenseFilter(MatrixView points, Workers& workers, Vector offsets = {}, bool missing = false);
  /// Borrows estimates of the same points, without offsets.
  DenseFilter(MatrixView points, const Estimates& estimates, Workers& workers);

  [[nodiscard]] Neighbors nearest(const Rows& queries, Index k) const;
  /// Whether, for a few of the points, the estimates rule out most others as their k nearest.
  [[nodiscard]] bool separates(Index k) const;
  [[nodiscard]] Neighbors nearest_others(Index k) const;
  [[nodiscard]] std::vector<Link> shortest_bridges(const ComponentLabels& labelled,
                                                   BridgeCandidates& shortest) const;

  struct Scratch {
    Estimates::Queries prepared;
    std::vector<float> tile;
    std::vector<Node> hits;
    Vector hit_rdists;
  };
  /// The single nearest point of each query, on the calling thread.
  void winners(MatrixView queries, Scratch& scratch, Node* indices, double* rdists) const;

 private:
  // read(first, last, scratch) gives a block of the queries.
  template <class Read, class Allows>
  Neighbors search(Index queries, const Read& read, Index k, const Allows& allows) const;

  MatrixView points_;
  Vector offsets_;
  Workers& workers_;
  const DistanceKernels::Norm& exact_;
  std::unique_ptr<const Estimates> own_estimates_;
  const Estimates& estimates_;
};

}  // namespace uncrease::detail
