#include "graph/density.hpp"

#include "graph/components.hpp"
#include "numeric/arrays.hpp"

namespace uncrease::detail {
namespace {

// Even the corner of a sheet has its k-th neighbour at only twice the usual distance, and its
// nearest well within that.
constexpr double kFarFactor = 4;

// A row has few edges beyond its k nearest, so dropping the longest beats a selection.
double kth_least(Vector& lengths, Index k) {
  if (size_of(lengths) > k + 8) {
    std::nth_element(lengths.begin(), lengths.begin() + k - 1, lengths.end());
    return lengths[k - 1];
  }
  while (true) {
    double longest = 0;
    for (const double length : lengths) longest = std::max(longest, length);
    if (size_of(lengths) <= k) return longest;
    *std::find(lengths.begin(), lengths.end(), longest) = lengths.back();
    lengths.pop_back();
  }
}

void mark_islands(const Graph& graph, Index k, double reach, Density& density, Workers& workers) {
  const Index n = rows_of(graph);
  Components pieces(n);
  pieces.join_within(graph, reach, workers);
  Node body = 0;
  while (pieces.size_of(body) < pieces.largest()) ++body;
  const bool few = 10 * (n - pieces.largest()) <= n;
  for (Node row = 0; row < n; ++row) {
    if (pieces.root(row) == body) continue;
    if (few) density.kinds[row] = Density::Kind::remote;
    if (pieces.size_of(row) <= k) density.kinds[row] = Density::Kind::far;
  }
}

}  // namespace

Indices Density::rows_up_to(Kind kind) const {
  Indices rows;
  for (Index row = 0; row < size_of(kinds); ++row) {
    if (kinds[row] <= kind) rows.push_back(row);
  }
  return rows;
}

Density measure_density(const Graph& graph, Index k, Workers& workers) {
  const Index n = rows_of(graph);
  Density density{Vector(n), std::vector<Density::Kind>(n)};
  workers.for_ranges(n, grain_for(8 * k), [&](Index first, Index last, Index) {
    Vector lengths;
    for (Index row = first; row < last; ++row) {
      lengths.assign(graph.weights.begin() + graph.indptr[row],
                     graph.weights.begin() + graph.indptr[row + 1]);
      density.radii[row] = kth_least(lengths, k);
    }
  });
  const double typical = at_rank(density.radii, 9 * (n - 1) / 10);
  for (Index row = 0; row < n; ++row) {
    if (density.radii[row] > typical) density.kinds[row] = Density::Kind::sparse;
  }
  const double reach = kFarFactor * typical;
  const auto is_long = [reach](double length) { return length > reach; };
  if (typical > 0 && std::any_of(graph.weights.begin(), graph.weights.end(), is_long)) {
    mark_islands(graph, k, reach, density, workers);
  }
  return density;
}

}  // namespace uncrease::detail
