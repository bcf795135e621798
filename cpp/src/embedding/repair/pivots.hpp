// The geodesics from a few well-spread rows, which tell cheaply how flat a graph is.
#pragma once

#include "graph/compact_graph.hpp"
#include "graph/edges.hpp"

namespace uncrease::detail::repair {

class PivotGeodesics {
 public:
  /// The pivots are rows, and the edges below are between the compact graph's nodes.
  PivotGeodesics(const CompactGraph& graph, const Indices& pivots, Workers& workers);

  /// Updates the geodesics for a graph that has gained these edges, to the bits of a new search.
  void add(const CompactGraph& graph, const std::vector<Edge>& edges, Workers& workers);

  /// The least residual variance with up to this many axes, or three.
  [[nodiscard]] double residual(Index axes) const;
  /// A lower bound on the path between the edge's ends, as a share of the longest between pivots.
  [[nodiscard]] double detour(const Edge& edge) const;

 private:
  void summarise();

  std::vector<Node> nodes_;
  Matrix geodesics_;  // from each pivot to each node
  double diameter_ = 0;
  Vector residuals_;
};

}  // namespace uncrease::detail::repair
