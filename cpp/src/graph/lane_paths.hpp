// Shortest paths from up to kPanel nearby sources at once.
//
// Rounding is monotone, so relaxing edges in any order until nothing changes ends at the bits of
// Dijkstra's algorithm. The distances from a central source give a visiting order that is
// nearly right for all of them, and sweeps along it mend the rest.
#pragma once

#include "graph/compact_graph.hpp"

namespace uncrease::detail {

/// The distances from a run of sources, which lie side by side for each node.
struct GroupPaths {
  const double* distances;
  Index stride;
  const Node* node_of_row;
  const Node* place_of_node;  ///< none if the nodes lie in their own order

  /// Those to a row of the original graph.
  [[nodiscard]] const double* to_row(Index row) const {
    const Node node = node_of_row[row];
    return distances + stride * (place_of_node != nullptr ? place_of_node[node] : node);
  }
};

class LanePaths {
 public:
  static constexpr Index kBytesPerNode = kPanel * 8 + 48;

  explicit LanePaths(const CompactGraph& graph);

  /// The sources are nodes of the compact graph. The first sets the visiting order. The result
  /// holds until the next call.
  GroupPaths solve(const std::vector<Node>& sources, Workers& workers);

 private:
  void rank_nodes(Node guide, Workers& workers);
  bool relax(const std::vector<Node>& sources, Workers& workers);

  const CompactGraph& graph_;
  Buffer<Node> node_at_;
  Buffer<Node> rank_of_;
  Buffer<double> distances_;
};

}  // namespace uncrease::detail
