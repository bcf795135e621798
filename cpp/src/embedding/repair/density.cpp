#include "embedding/repair/density.hpp"

#include "graph/components.hpp"
#include "spaces/outliers.hpp"

namespace uncrease::detail::repair {
namespace {

// A row has few edges beyond its k nearest, so dropping the longest is faster than a selection.
double kth_least(Vector& lengths, Index k) {
  if (k == 1) return *std::min_element(lengths.begin(), lengths.end());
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

void mark_outliers(const Graph& graph, Index k, double reach, Density& density, Workers& workers) {
  const Index n = rows_of(graph);
  Components pieces(n);
  pieces.join_within(graph, reach, workers);
  Node body = 0;
  while (pieces.size_of(body) < pieces.largest()) ++body;
  const bool few = 10 * (n - pieces.largest()) <= n;
  for (Node row = 0; row < n; ++row) {
    if (pieces.root(row) == body) continue;
    if (few) density.kinds[row] = Density::Kind::remote;
    if (pieces.size_of(row) <= k) density.kinds[row] = Density::Kind::outlier;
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

Vector kth_lengths(const CompactGraph& graph, Index k, Workers& workers) {
  Vector result(graph.size);
  workers.for_ranges(graph.size, grain_for(128), [&](Index first, Index last, Index) {
    Vector lengths;
    for (Index node = first; node < last; ++node) {
      lengths.assign(graph.weights.data() + graph.starts[node],
                     graph.weights.data() + graph.starts[node + 1]);
      result[node] = kth_least(lengths, k);
    }
  });
  return result;
}

Density measure_density(const Graph& graph, const CompactGraph& compact, Index k,
                        Workers& workers) {
  const Index n = compact.size;
  Density density{kth_lengths(compact, k, workers), std::vector<Density::Kind>(n)};
  const double typical = typical_distance(density.radii);
  for (Index row = 0; row < n; ++row) {
    if (density.radii[compact.node_of_row[row]] > typical)
      density.kinds[row] = Density::Kind::sparse;
  }
  const double reach = kOutlierFactor * typical;
  const auto is_long = [reach](double length) { return length > reach; };
  if (typical > 0 && std::any_of(graph.weights.begin(), graph.weights.end(), is_long)) {
    mark_outliers(graph, k, reach, density, workers);
  }
  return density;
}

}  // namespace uncrease::detail::repair
