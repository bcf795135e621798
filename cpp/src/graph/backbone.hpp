// The edges that surely lie along the data, and those that follow from them by triangles.
//
// A sheet zips up from any tree of its edges, one triangle after another. A passage between two
// layers never does, however thick it is, because it closes no small loop.
#pragma once

#include "graph/compact_graph.hpp"
#include "graph/density.hpp"
#include "graph/edges.hpp"

namespace uncrease::detail {

/// Works on the nodes of a compact graph, which it borrows.
class Backbone {
 public:
  /// The first end is the one with more edges, so that searching the other's is cheap.
  struct Candidate : Edge {
    double weakness;
    Node slot_in_first;  ///< where each end lists the edge
    Node slot_in_second;
  };

  Backbone(const CompactGraph& graph, const Density& density, Index k, Workers& workers);

  /// The graph with an infinite length on each edge that has not been admitted.
  [[nodiscard]] const CompactGraph& admitted() const { return admitted_; }
  [[nodiscard]] const std::vector<Candidate>& refused() const { return refused_; }
  /// The weakness that binds the data together. That is the weakest link of the minimum spanning
  /// tree between two parts with many dense rows, as opposed to the links that pick up outliers,
  /// and no less than the median weakness.
  [[nodiscard]] double binding() const { return binding_; }
  /// How much sparser the rows are all round an edge than chance allows; at least 1. A stretch
  /// where the data thins out has no dense row beside it, as an outlier has.
  [[nodiscard]] double thinning(const Edge& edge) const;

  /// Admits these of the refused edges, then each that closes a triangle. Returns all of them.
  std::vector<Edge> admit(const std::vector<bool>& chosen);

 private:
  void weigh(const Vector& radii);
  std::vector<bool> span(const Density& density, Index k);
  template <class Chosen>
  void zip_up(const Chosen& chosen, std::vector<Edge>* added);
  [[nodiscard]] bool is_linked(Index at) const;

  const CompactGraph& graph_;
  Workers& workers_;
  CompactGraph admitted_;
  std::vector<Candidate> refused_;  // by their first ends
  double binding_ = 0;
  Vector densest_;  // by node, the least radius of its neighbours
  double usual_densest_ = 0;
};

}  // namespace uncrease::detail
