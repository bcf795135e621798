// Edge relaxation for kPanel sources at once. sweeps.hpp says why it gives Dijkstra's bits.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

/// Nodes are visited by rank. Those below the front have distances; the others are not touched.
struct RelaxState {
  const Index* starts;
  const Node* targets;
  const double* weights;
  const Node* node_at;      ///< by rank
  const Node* rank_of;      ///< by node
  double* distances;        ///< kPanel per rank
  unsigned char* improved;  ///< by rank: a change has not yet reached the neighbours
  Node* earlier;            ///< scratch for one node's edges
  double* earlier_weights;
};

/// Nodes are visited in the order of memory, and all have distances.
struct RoundState {
  const Index* starts;
  const Node* targets;
  const double* weights;
  double* distances;     ///< kPanel per node
  unsigned char* stale;  ///< by node: a neighbour has changed since its last visit
};

struct RelaxKernels {
  /// Moves the front from `first` to `last`. It relaxes the edges between each new node and its
  /// earlier neighbours, in both directions. The first is a source in the lanes of `zeros`.
  void (*advance)(const RelaxState& state, Index first, Index last, unsigned zeros);
  /// Passes on the changes of the improved nodes met from rank `first` up to but not including
  /// `last`, in either direction, to their neighbours below `front`. Returns how many it met.
  Index (*sweep)(const RelaxState& state, Index first, Index last, Index front);
  /// The same for the `count` nodes at ranks[0], ranks[step] and so on.
  Index (*sweep_listed)(const RelaxState& state, const Node* ranks, Index count, Index step,
                        Index front);
  /// Gives each stale node, of the `count` at first, first + step and so on, its shortest paths
  /// through its neighbours. Returns how many it met.
  Index (*refresh)(const RoundState& state, Index first, Index count, Index step);

  static const RelaxKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
