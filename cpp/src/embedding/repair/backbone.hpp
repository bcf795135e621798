// A subgraph that grows from trusted edges by closing triangles.
//
// A sheet grows back from any spanning tree of its edges, one triangle after another. A passage
// between two layers never does, however thick it is, because it closes no small loop.
#pragma once

#include "embedding/repair/density.hpp"
#include "graph/edges.hpp"

namespace uncrease::detail::repair {

/// Works on the nodes of a compact graph, which it borrows.
class Backbone {
 public:
  /// The first end is the one with more edges, so that searching the other's is cheap.
  struct Candidate : Edge {
    double weakness;  ///< high if it is long, lies where rows are sparse, and is in few triangles
    Node slot_in_first;  ///< where each end lists the edge
    Node slot_in_second;
  };
  using Choice = std::function<bool(const Candidate&)>;

  Backbone(const CompactGraph& graph, const Density& density, Index k, Workers& workers);

  /// The weakest edge of the minimum spanning tree that joins two parts with many dense rows, as
  /// opposed to one that picks up outliers. It is no less than the median weakness.
  [[nodiscard]] double bottleneck() const { return bottleneck_; }
  /// How much sparser the rows are all round an edge than chance allows; at least 1. Where the
  /// data itself thins out there is no dense row nearby, as there is beside an outlier.
  [[nodiscard]] double thinning(const Edge& edge) const;

  /// Starts afresh from that tree and the chosen edges, then admits each that closes a triangle.
  void start(const Choice& chosen);
  /// Admits the chosen of the other edges, then each that closes a triangle. Returns all of them.
  std::vector<Edge> admit(const Choice& chosen);

  /// The graph with an infinite length on each edge that has not been admitted.
  [[nodiscard]] const CompactGraph& admitted() const { return admitted_; }
  /// The admitted edges alone, between rows.
  [[nodiscard]] Graph subgraph() const;

 private:
  void weigh(const Vector& radii);
  void span(const Density& density, Index k);
  void set_length(const Candidate& edge, double length);

  const CompactGraph& graph_;
  Workers& workers_;
  CompactGraph admitted_;
  std::vector<Candidate> edges_;    // in the order of their first ends
  std::vector<bool> tree_;          // for each of those
  std::vector<Candidate> refused_;  // in the same order
  double bottleneck_ = 0;
  Vector densest_;  // by node, the least radius of its neighbours
  double usual_densest_ = 0;
};

}  // namespace uncrease::detail::repair
