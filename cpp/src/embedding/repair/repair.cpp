#include "embedding/repair/repair.hpp"

#include "embedding/distortion.hpp"
#include "embedding/extension.hpp"
#include "embedding/landmark_embedding.hpp"
#include "embedding/repair/constants.hpp"
#include "embedding/repair/shortcuts.hpp"
#include "graph/copies.hpp"
#include "graph/edges.hpp"
#include "graph/rings.hpp"

namespace uncrease::detail::repair {
namespace {

// Proposes an edge between the two ends of a curve, if random sampling can explain the gap. The gap
// is compared with the widest step along the curve and, as that may be real too, the ends' radii.
std::optional<Graph> propose_ring(const Nodes& nodes, const IsomapModel& model,
                                  const Density& density, Workers& workers) {
  if (!nodes.points || model.residual_variance[0] > kEnoughAxes) return std::nullopt;
  const Indices rows = distinct_rows(nodes.originals);
  const Indices body = density.rows_up_to(Density::Kind::sparse);
  Vector positions;
  for (const Index row : body) positions.push_back(model.embedding(rows[row], 0) * nodes.scale);
  const Indices order = order_of(positions);
  double step = 0;
  for (Index i = 1; i < size_of(order); ++i)
    step = std::max(step, positions[order[i]] - positions[order[i - 1]]);
  Edge gap{static_cast<Node>(body[order.front()]), static_cast<Node>(body[order.back()]), 0};
  nodes.points->rdists(workers)(gap.first, &gap.second, 1, &gap.length);
  gap.length = nodes.points->length(gap.length);
  const auto radius = [&](Node row) { return density.radii[nodes.compact.node_of_row[row]]; };
  // The first test excludes a short straight line, whose ends are also only a few steps apart.
  if (4 * gap.length >= positions[order.back()] - positions[order.front()] ||
      gap.length > kChanceGap * std::min(step, radius(gap.first) + radius(gap.second)))
    return std::nullopt;
  std::vector<Edge> edges = edges_of(model.graph);
  edges.push_back(gap);
  return graph_of(nodes.compact.size, edges);
}

}  // namespace

bool is_clearly_lower(double distortion, double other) {
  return distortion + kMargin < kClearRatio * other;
}

bool is_flat(const IsomapModel& model, Index dims) {
  return model.residual_variance[std::min(dims, kSheetAxes) - 1] <= kFlat;
}

bool is_clearly_better(const Nodes& nodes, const IsomapModel& proposed, const IsomapModel& current,
                       double before, Index dims, Workers& workers) {
  if (is_clearly_lower(proposed.distortion, before)) return true;
  Index axes = 1;
  while (axes < dims && proposed.residual_variance[axes - 1] > kEnoughAxes) ++axes;
  return axes < dims && !is_clearly_lower(before, proposed.distortion) &&
         is_clearly_lower(distortion(nodes, proposed.embedding, axes, workers),
                          distortion(nodes, current.embedding, axes, workers));
}

IsomapModel embed_repaired(Nodes& nodes, const IsomapOptions& options, Index dims,
                           Workers& workers) {
  const Density density = measure_density(nodes.graph, nodes.compact, nodes.k, workers);
  const Index entries = size_of(nodes.graph.indices);
  Indices candidates = density.rows_up_to(Density::Kind::remote);
  IsomapModel best =
      embed(nodes, std::move(nodes.graph), nodes.compact, candidates, options, dims, workers);
  const bool keeps_geodesics = best.geodesics.rows > 0;
  const auto embedded = [&](Graph graph, const Indices& landmarks) {
    // The geodesics of both models together stay within the budget.
    if (16 * best.geodesics.rows * best.geodesics.cols > options.memory_budget) best.geodesics = {};
    graph.n_bridges = best.graph.n_bridges;
    const CompactGraph compact(graph, workers);
    return embed(nodes, std::move(graph), compact, landmarks, options, dims, workers);
  };

  // Landmarks in a small, distant cluster use up an axis that the other rows may need.
  if (const Indices body = density.rows_up_to(Density::Kind::sparse); body != candidates) {
    IsomapModel proposed = embedded(best.graph, body);
    if (is_clearly_lower(proposed.distortion, best.distortion)) {
      best = std::move(proposed);
      candidates = body;
    }
  }
  if (!is_flat(best, dims)) {
    for (Graph& cut : propose_cuts(nodes, density, dims, workers)) {
      if (is_flat(best, dims)) break;
      IsomapModel proposed = embedded(std::move(cut), candidates);
      if (is_clearly_better(nodes, proposed, best, best.distortion, dims, workers))
        best = std::move(proposed);
    }
  }
  const Index n_cut = (entries - size_of(best.graph.indices)) / 2;
  if (auto ring = dims > 1 ? propose_ring(nodes, best, density, workers) : std::nullopt) {
    IsomapModel closed = embedded(std::move(*ring), candidates);
    if (!is_clearly_lower(best.distortion, closed.distortion)) best = std::move(closed);
  }
  best.n_cut = n_cut;
  if (keeps_geodesics && best.geodesics.rows == 0)
    best.geodesics = keep_geodesics({best.graph, workers}, best.extension.sources,
                                    options.memory_budget, workers);
  return best;
}

}  // namespace uncrease::detail::repair
