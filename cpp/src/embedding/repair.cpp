#include "embedding/repair.hpp"

#include "embedding/short_circuits.hpp"
#include "graph/landmarks.hpp"
#include "numeric/arrays.hpp"

namespace uncrease::detail {
namespace {

// Among n random gaps round a ring, the widest is over 2.5 times the next with chance 3.3 / n^1.5.
// In case the next is no chance either, the gap is also held against the neighbourhoods of its
// ends.
constexpr double kChanceGap = 2.5;

// The edge between the ends of a curve, if their gap is no more than chance leaves between rows.
std::optional<Edge> ring_closer(const CompactGraph& graph, const SearchIndex& points,
                                const Probed& probed, const Density& density, Workers& workers) {
  const auto ends = probed.ends_of_curve();
  if (!ends) return std::nullopt;
  const Indices rows = density.rows_up_to(Density::Kind::sparse);
  Vector from_a;
  Vector from_b;
  for (const Index row : rows) {
    from_a.push_back(probed.geodesics(ends->first, graph.node_of_row[row]));
    from_b.push_back(probed.geodesics(ends->second, graph.node_of_row[row]));
  }
  const auto farthest = [&](const Vector& from) {
    return static_cast<Node>(rows[std::max_element(from.begin(), from.end()) - from.begin()]);
  };
  Edge gap{farthest(from_b), farthest(from_a), 0};
  points.keys(workers)(gap.first, &gap.second, 1, &gap.length);
  gap.length = points.length(gap.length);
  // A straight row of a few points has its ends within those steps, too.
  if (gap.first == gap.second || 4 * gap.length >= *std::max_element(from_a.begin(), from_a.end()))
    return std::nullopt;
  if (gap.length > kChanceGap * (density.radii[gap.first] + density.radii[gap.second]))
    return std::nullopt;
  std::sort(from_a.begin(), from_a.end());
  for (Index i = 1; i < size_of(from_a); ++i) {
    if (gap.length <= kChanceGap * (from_a[i] - from_a[i - 1])) return gap;
  }
  return std::nullopt;
}

// The edges are between the nodes of the compact graph.
void remove_edges(Graph& graph, const CompactGraph& compact, const std::vector<Edge>& edges) {
  for (const Edge& edge : edges) {
    const Node a = compact.row_of_node[edge.first];
    const Node b = compact.row_of_node[edge.second];
    graph.weights[entry_of(graph, a, b)] = graph.weights[entry_of(graph, b, a)] = kFar;
  }
  Index kept = 0;
  for (Index row = 0, at = 0; row < compact.size; ++row) {
    for (; at < graph.indptr[row + 1]; ++at) {
      graph.indices[kept] = graph.indices[at];
      graph.weights[kept] = graph.weights[at];
      kept += graph.weights[at] != kFar ? 1 : 0;
    }
    graph.indptr[row + 1] = kept;
  }
  graph.indices.resize(kept);
  graph.weights.resize(kept);
}

}  // namespace

Repair::Repair(Graph whole, Workers& workers)
    : graph(std::move(whole)), compact(graph, workers), candidates(first_indices(compact.size)) {}

void repair_graph(Repair& repair, const SearchIndex* points, Index k, Index d, Workers& workers) {
  using Kind = Density::Kind;
  auto& [graph, compact, n_cut, candidates] = repair;
  if (compact.size < 2) return;
  workers.stage("repair");
  const Density density = measure_density(graph, k, workers);
  candidates = density.rows_up_to(Kind::remote);
  const Indices probes = choose_landmarks(points, compact, density.rows_up_to(Kind::dense), kProbes,
                                          "repair", workers);
  if (size_of(probes) < kProbes) return;

  workers.stage("repair");
  Probed probed(compact, probes, workers);
  const std::vector<Edge> cut =
      find_short_circuits(compact, density, probes, probed, k, d, workers);
  n_cut = size_of(cut);
  if (n_cut > 0) remove_edges(graph, compact, cut);
  const auto closer = points != nullptr && d > 1
                          ? ring_closer(compact, *points, probed, density, workers)
                          : std::nullopt;
  if (closer) {
    std::vector<Edge> edges = edges_of(graph);
    edges.push_back(*closer);
    graph = graph_of(compact.size, edges, graph.n_bridges);
  }
  if (n_cut > 0 || closer) compact = CompactGraph(graph, workers);
  // A small island would take an axis from a sheet that needs all d of them. Beside anything else
  // it is a cluster like any other. An axis too many only fits the zigzag of the graph's paths,
  // which divides the residual by up to 3.
  const bool needs_all =
      d == 1 || (d <= kSheetAxes && probed.residual(d - 1) > 4 * probed.residual(d) + kFlat);
  if (needs_all && probed.residual(d) < kSheet) candidates = density.rows_up_to(Kind::sparse);
}

}  // namespace uncrease::detail
