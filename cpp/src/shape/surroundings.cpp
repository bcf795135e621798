#include "shape/surroundings.hpp"

#include "graph/edges.hpp"
#include "numeric/elementary.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail::shape {
namespace {

// A node's radius is the mean length of so many shortest edges. Fewer would spare pairs of
// outliers.
constexpr Index kRadiusEdges = 4;
// The estimate from so many nodes is good to about one per cent.
constexpr Index kEstimateNodes = 2048;

// Lists a node's edges from the shortest, each with its place among the node's entries.
void sort_edges(const Graph& graph, Index node, std::vector<Neighbor>& edges) {
  edges.clear();
  for (Index at = graph.indptr[node]; at < graph.indptr[node + 1]; ++at)
    edges.push_back({graph.weights[at], static_cast<Node>(edges.size())});
  std::sort(edges.begin(), edges.end());
}

}  // namespace

Indices spread(Index population, Index count) {
  Indices middles = first_indices(std::min(count, population));
  for (Index& part : middles) part = (2 * part + 1) * population / (2 * size_of(middles));
  return middles;
}

Surroundings::Surroundings(const Graph& of, Workers& workers)
    : graph(of), ranks(of.indices.size()), radii(rows_of(of)) {
  workers.for_ranges(rows_of(graph), 512, [&](Index first, Index last, Index) {
    std::vector<Neighbor> edges;
    for (Index node = first; node < last; ++node) {
      sort_edges(graph, node, edges);
      std::int32_t rank = 0;
      for (const Neighbor& edge : edges) ranks[graph.indptr[node] + edge.index] = ++rank;
      const Index count = std::min<Index>(kRadiusEdges, rank);
      for (Index i = 0; i < count; ++i) radii[node] += edges[i].rdist;
      radii[node] /= static_cast<double>(std::max<Index>(count, 1));
    }
  });
  densest_first = order_of(radii);
}

double Surroundings::local_dimension(Index k) const {
  double total = 0;
  Index count = 0;
  std::vector<Neighbor> edges;
  for (const Index node : take(densest_first, spread(rows_of(graph), kEstimateNodes))) {
    sort_edges(graph, node, edges);
    const Index last = std::min(k, size_of(edges)) - 1;
    for (Index rank = 0; rank < last; ++rank) {
      if (edges[rank].rdist <= edges[last].rdist * 0x1p-40) continue;
      total += portable_log(edges[last].rdist / edges[rank].rdist);
      ++count;
    }
  }
  return total > 0 ? static_cast<double>(count) / total : 0;
}

}  // namespace uncrease::detail::shape
