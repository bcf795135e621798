// A subgraph that grows from trusted edges by adding each edge that closes a triangle.
//
// This recovers a sheet from any spanning tree of its edges. It never recovers a bundle of shortcut
// edges between two layers, however thick, because the first of them closes no triangle.
#pragma once

#include "embedding/repair/density.hpp"
#include "graph/edges.hpp"

namespace uncrease::detail::repair {

/// Works on the nodes of a compact graph, which it borrows.
class Backbone {
 public:
  /// An edge whose first end has the higher degree, so that scanning the second's list is cheap.
  struct Candidate : Edge {
    double weakness;     ///< high for a long edge in a sparse region with few shared neighbours
    Node slot_in_first;  ///< the edge's position in each end's adjacency list
    Node slot_in_second;
  };
  using Choice = std::function<bool(const Candidate&)>;

  Backbone(const CompactGraph& graph, const Density& density, Index k, Workers& workers);

  /// The largest weakness among minimum spanning tree edges that join two components with many
  /// dense rows each, rather than attach outliers. It is at least the median weakness.
  [[nodiscard]] double bottleneck() const { return bottleneck_; }
  /// Returns how much sparser the data is around an edge than chance explains; at least 1. An
  /// outlier has a dense row nearby, whereas a region where the data itself thins out has none.
  [[nodiscard]] double thinning(const Edge& edge) const;

  /// Resets to the spanning tree and the chosen edges, then admits each that closes a triangle.
  void start(const Choice& chosen);
  /// Admits the chosen remaining edges, then each that closes a triangle. Returns those it added.
  std::vector<Edge> admit(const Choice& chosen);

  /// The graph with an infinite length on each edge that has not been admitted.
  [[nodiscard]] const CompactGraph& admitted() const { return admitted_; }
  /// Returns the graph of the admitted edges, numbered by row rather than by node.
  [[nodiscard]] Graph subgraph() const;

 private:
  void compute_weakness(const Vector& radii);
  void spanning_tree(const Density& density, Index k);
  void set_length(const Candidate& edge, double length);

  const CompactGraph& graph_;
  Workers& workers_;
  CompactGraph admitted_;
  std::vector<Candidate> edges_;    // in the order of their first ends
  std::vector<bool> tree_;          // whether each edge is in the spanning tree
  std::vector<Candidate> refused_;  // the edges not admitted, in the same order
  double bottleneck_ = 0;
  Vector densest_;  // by node, the least radius of its neighbours
  double median_densest_ = 0;
};

}  // namespace uncrease::detail::repair
