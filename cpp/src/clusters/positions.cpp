#include "clusters/positions.hpp"

#include "graph/edges.hpp"
#include "graph/paths/geodesics.hpp"

namespace uncrease::detail {

// Every component has its own landmarks. So that one search serves them all, an extra node is tied
// to one landmark of each, by edges so long that no shortest path takes two of them.
Matrix positions_of(const Graph& graph, const std::vector<Node>& components, Workers& workers) {
  const Index n = rows_of(graph);
  std::vector<std::vector<Node>> members(*std::max_element(components.begin(), components.end()) +
                                         1);
  for (Node node = 0; node < n; ++node) members[components[node]].push_back(node);
  const double far = members.size() > 1 ? static_cast<double>(n) : 0;
  std::vector<Edge> ties;
  Indices sources;
  for (Node extra = 0; extra < kPositionLandmarks; ++extra) {
    sources.push_back(n + extra);
    for (const std::vector<Node>& own : members) {
      const Node landmark = own[(2 * extra + 1) * size_of(own) / (2 * kPositionLandmarks)];
      ties.push_back({landmark, static_cast<Node>(n + extra), far});
    }
  }
  const Graph tied = graph_of(n + kPositionLandmarks, ties);
  Graph whole{{0}, {}, {}, 0};
  whole.indices.reserve(graph.indices.size() + tied.indices.size());
  whole.weights.reserve(whole.indices.capacity());
  const auto append = [&](const Graph& part, Index node) {
    const Index from = part.indptr[node];
    const Index to = part.indptr[node + 1];
    whole.indices.insert(whole.indices.end(), part.indices.begin() + from,
                         part.indices.begin() + to);
    whole.weights.insert(whole.weights.end(), part.weights.begin() + from,
                         part.weights.begin() + to);
  };
  for (Index node = 0; node < rows_of(tied); ++node) {
    if (node < n) append(graph, node);
    append(tied, node);
    whole.indptr.push_back(size_of(whole.indices));
  }
  const CompactGraph compact(whole, workers);
  whole = {};
  const SharedMatrix geodesics = all_geodesics(compact, sources, workers);
  Matrix positions = copy_of(row_range(geodesics, 0, n));
  for (double& length : positions.values) length -= far;
  return positions;
}

}  // namespace uncrease::detail
