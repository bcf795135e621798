// A rough Isomap from a few landmarks, by which the repair judges a graph.
#pragma once

#include <optional>
#include <utility>

#include "graph/compact_graph.hpp"
#include "graph/edges.hpp"

namespace uncrease::detail {

/// A sheet has up to three dimensions here. Sixteen probes give 120 distances for 42 free
/// coordinates, which is enough to tell whether they fit.
inline constexpr Index kSheetAxes = 3;
inline constexpr Index kProbes = 16;

/// Works on the nodes of a compact graph.
class Probed {
 public:
  /// The probes are rows.
  Probed(const CompactGraph& graph, const Indices& probes, Workers& workers);

  /// Catches up with a graph that has gained these edges. The bits are those of a fresh start.
  void add(const CompactGraph& graph, const std::vector<Edge>& edges, Workers& workers);

  /// The least residual variance with up to d axes.
  [[nodiscard]] double residual(Index d = kSheetAxes) const {
    return residuals_[std::min(d, kSheetAxes) - 1];
  }
  /// The longest path between two probes.
  [[nodiscard]] double diameter() const;
  /// A lower bound on the length of the path between the edge's ends.
  [[nodiscard]] double detour(const Edge& edge) const;
  /// The two probes that lie farthest apart, if the graph is one unbranched curve.
  [[nodiscard]] std::optional<std::pair<Index, Index>> ends_of_curve() const;

  Matrix geodesics;  ///< from each probe to each node

 private:
  void judge();

  std::vector<Node> nodes_;
  Matrix block_;  // from each probe to each probe
  Vector residuals_;
};

}  // namespace uncrease::detail
