// Divides the nodes into about a hundred patches, by k-means along the graph.
//
// A patch never spans two layers of a fold, and its centre has far less noise than any row.
#pragma once

#include "graph/compact_graph.hpp"
#include "numeric/arrays.hpp"

namespace uncrease::detail::shape {

/// Fewer patches cannot go round the narrow loop of a torus, and more leave holes by chance.
inline constexpr Index kMostPatches = 96;
/// A patch is dissolved if the average one is this many times as large, or if it consists of
/// outliers.
inline constexpr Index kSmall = 4;

struct Patches {
  Indices of_nodes;
  Vector sizes;  ///< this and the moments leave out the sparse nodes
  Matrix centres;
  /// The sums of the outer products of the nodes' offsets from the centre.
  std::vector<Matrix> scatters;

  [[nodiscard]] Index count() const { return size_of(sizes); }
};

std::vector<Indices> members_of(const Indices& owners);

/// Gives each node's patch. The first seeds are farthest points, which reach every branch.
Indices divide(const CompactGraph& graph, MatrixView coordinates, const Vector& radii,
               Workers& workers);

Patches summarise(Indices of_nodes, MatrixView coordinates, const Vector& radii, Workers& workers);

/// The covariance of the nodes of these patches.
Matrix pooled(const Patches& patches, const Indices& chosen);

}  // namespace uncrease::detail::shape
