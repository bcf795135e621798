#include "shape/branches.hpp"

#include "graph/edges.hpp"
#include "graph/paths/dijkstra.hpp"
#include "numeric/sums.hpp"

namespace uncrease::detail::shape {
namespace {

// A branch must be this share of the longest path, and as long as so many steps between
// neighbouring patches, since the patches at the side of a thick curve stand out by up to two.
constexpr double kShortestBranch = 0.1;
constexpr double kLeastSteps = 2.7;
// Rounds in which each node takes the mean position of its neighbours, against its own noise.
constexpr int kSmoothing = 4;

Index first_largest(const double* values, Index count) {
  return std::max_element(values, values + count) - values;
}

Vector distances_from(Index row, const CompactGraph& graph, Workers& workers) {
  const Vector by_node = dijkstra(graph, graph.node_of_row[row], workers);
  Vector by_row(graph.size);
  for (Index node = 0; node < graph.size; ++node) by_row[graph.row_of_node[node]] = by_node[node];
  return by_row;
}

}  // namespace

Tree grow_tree(MatrixView geodesics, Index root) {
  const Index count = geodesics.rows;
  Vector steps(count);
  for (Index a = 0; a < count; ++a)
    steps[a] = at_rank({geodesics.row(a), geodesics.row(a + 1)}, std::min<Index>(1, count - 1));
  const double longest = largest_magnitude(geodesics.data, count * count);
  Tree tree{{},
            Indices(count),
            Vector(count),
            std::max(kShortestBranch * longest, kLeastSteps * median(steps))};
  for (Vector offsets(count);;) {
    for (Index a = 0; a < count; ++a) offsets[a] = geodesics(root, a) - tree.heights[a];
    const Index tip = first_largest(offsets.data(), count);
    if (!tree.paths.empty() && offsets[tip] <= tree.shortest) return tree;
    const Tree::Path path{tree.path_of[tip], tree.heights[tip]};
    for (Index a = 0; a < count; ++a) {
      // The ways from the root to the tip and to a patch are the same for this long.
      const double shared = (geodesics(root, a) + geodesics(root, tip) - geodesics(tip, a)) / 2;
      if (shared <= std::max(tree.heights[a], path.fork)) continue;
      tree.path_of[a] = size_of(tree.paths);
      tree.heights[a] = shared;
    }
    tree.paths.push_back(path);
  }
}

Indices branch_labels(const Tree& tree) {
  Vector starts;
  Indices parts(tree.heights.size());
  for (Index number = 0; number < size_of(tree.paths); ++number) {
    Vector forks;
    for (Index other = 1; other < size_of(tree.paths); ++other) {
      if (tree.paths[other].parent == number) forks.push_back(tree.paths[other].fork);
    }
    std::sort(forks.begin(), forks.end());
    const Index first = size_of(starts);
    starts.push_back(tree.paths[number].fork);
    for (const double fork : forks) {  // forks that are close together count as one
      if (fork - starts.back() > tree.shortest) starts.push_back(fork);
    }
    for (Index a = 0; a < size_of(parts); ++a) {
      if (tree.path_of[a] != number) continue;
      const auto next = std::lower_bound(starts.begin() + first + 1, starts.end(), tree.heights[a]);
      parts[a] = next - starts.begin() - 1;
    }
  }
  Indices labels(starts.size());
  Index used = 0;
  for (const Index part : order_of(starts)) {
    if (std::find(parts.begin(), parts.end(), part) != parts.end()) labels[part] = used++;
  }
  return take(labels, parts);
}

Graph without_shortcuts(const Graph& graph, const Indices& of_nodes, const Links& links) {
  Graph kept{{0}};
  kept.indices.reserve(graph.indices.size());
  kept.weights.reserve(graph.weights.size());
  for (Index node = 0; node < rows_of(graph); ++node) {
    for (Index at = graph.indptr[node]; at < graph.indptr[node + 1]; ++at) {
      const Index other = of_nodes[graph.indices[at]];
      if (other != of_nodes[node] && links(of_nodes[node], other) == 0) continue;
      kept.indices.push_back(graph.indices[at]);
      kept.weights.push_back(graph.weights[at]);
    }
    kept.indptr.push_back(size_of(kept.indices));
  }
  return kept;
}

Vector positions_from(Index root, const Graph& graph, const CompactGraph& compact,
                      Workers& workers) {
  Vector positions = distances_from(root, compact, workers);
  Vector means(positions.size());
  for (int round = 0; round < kSmoothing; ++round) {
    workers.for_ranges(compact.size, 4096, [&](Index first, Index last, Index) {
      for (Index node = first; node < last; ++node) {
        double sum = 0;
        for (Index at = graph.indptr[node]; at < graph.indptr[node + 1]; ++at)
          sum += positions[graph.indices[at]];
        const Index degree = graph.indptr[node + 1] - graph.indptr[node];
        means[node] = (sum + positions[node]) / static_cast<double>(degree + 1);
      }
    });
    std::swap(positions, means);
  }
  const double least = *std::min_element(positions.begin(), positions.end());
  for (double& position : positions) position -= least;
  positions[root] = 0;
  const double most = largest_magnitude(positions.data(), compact.size);
  for (double& position : positions) position = most > 0 ? position / most : 0;
  return positions;
}

Index end_node(const CompactGraph& graph, const Indices& of_nodes, MatrixView geodesics,
               Workers& workers) {
  const auto [end, other_end] = ends_of(geodesics);
  const Index opposite = std::find(of_nodes.begin(), of_nodes.end(), other_end) - of_nodes.begin();
  Vector distances = distances_from(opposite, graph, workers);
  for (Index node = 0; node < graph.size; ++node) {
    if (of_nodes[node] != end) distances[node] = -1;
  }
  return first_largest(distances.data(), graph.size);
}

}  // namespace uncrease::detail::shape
