#include "embedding/scores.hpp"

#include "embedding/repair/density.hpp"
#include "graph/edges.hpp"

namespace uncrease::detail {
namespace {

// A radius reaches this many neighbours. Fewer are noisy, and more reach out of a small cluster.
constexpr Index kRank = 5;
constexpr double kLeastRatio = 0x1p-100;  // keeps the score finite beside nodes that all coincide

}  // namespace

Vector radii_of(const Graph& graph, Index k, Workers& workers) {
  check_graph(graph);
  Vector radii(rows_of(graph));
  if (std::adjacent_find(graph.indptr.begin(), graph.indptr.end()) != graph.indptr.end())
    return radii;
  const CompactGraph compact(graph, workers);
  const Vector by_node = repair::kth_lengths(compact, std::min(k, kRank), workers);
  for (Index row = 0; row < compact.size; ++row) radii[row] = by_node[compact.node_of_row[row]];
  return radii;
}

Vector scores(const Neighbors& hops, const Vector& radii) {
  Vector result(hops.rows);
  for (Index row = 0; row < hops.rows; ++row) {
    double own = 0;
    double sum = 0;
    for (Index rank = 0; rank < hops.k; ++rank) {
      if (rank < kRank) own = std::max(own, hops.at(row, rank).rdist);
      sum += radii[hops.at(row, rank).index];
    }
    const double usual = std::max(sum / static_cast<double>(hops.k), kLeastRatio * own);
    result[row] = usual > 0 ? -(own / usual) : -1;
  }
  return result;
}

}  // namespace uncrease::detail
