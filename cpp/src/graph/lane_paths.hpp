// Shortest paths from up to kPanel nearby sources at once.
//
// Rounding is monotone, so relaxing edges in any order until nothing changes ends at the bits of
// Dijkstra's algorithm. One Dijkstra run from a central source gives a visiting order that is
// nearly right for all of them, and sweeps along it mend the rest.
#pragma once

#include "graph/compact_graph.hpp"

namespace uncrease::detail {

class LanePaths {
 public:
  static constexpr Index kBytesPerNode = kPanel * 8 + 24;

  explicit LanePaths(const CompactGraph& graph);

  /// The sources are nodes of the compact graph. The first sets the visiting order.
  void solve(const std::vector<Node>& sources, Workers& workers);

  /// The distances from each source to a row of the original graph.
  [[nodiscard]] const double* to_row(Index row) const {
    return &distances_[rank_of_[graph_.node_of_row[row]] * kPanel];
  }

 private:
  void rank_nodes(Node guide, Workers& workers);
  bool relax(const std::vector<Node>& sources, Workers& workers);

  const CompactGraph& graph_;
  std::vector<Node> node_at_;
  Buffer<Node> rank_of_;
  Buffer<double> distances_;
};

}  // namespace uncrease::detail
