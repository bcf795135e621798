#include "embedding/repair/shortcuts.hpp"

#include "embedding/repair/backbone.hpp"
#include "embedding/repair/constants.hpp"
#include "embedding/repair/pivots.hpp"
#include "graph/landmarks.hpp"

namespace uncrease::detail::repair {

std::vector<Graph> propose_cuts(const Nodes& nodes, const Density& density, Index dims,
                                Workers& workers) {
  using Candidate = Backbone::Candidate;
  const CompactGraph& graph = nodes.compact;
  const Indices pivots =
      choose_landmarks(nodes.points.get(), graph, density.rows_up_to(Density::Kind::dense), kPivots,
                       "repair", workers);
  if (size_of(pivots) < kPivots) return {};
  const PivotGeodesics whole(graph, pivots, workers);
  if (whole.residual(kSheetAxes) > kMaxSheetResidual) return {};
  const auto is_flatter = [&](const PivotGeodesics& cut) {
    return 2 * cut.residual(dims) < whole.residual(dims);
  };
  std::vector<Graph> proposals;

  // Noise and outliers create many weak shortcuts. Dropping all weak edges also opens sampling
  // holes, so edges are restored in order of cost, and the last graph that stayed flat is proposed.
  Backbone backbone(graph, density, nodes.k, workers);
  const double bottleneck = backbone.bottleneck();
  backbone.start(
      [&](const Candidate& edge) { return edge.weakness <= kChanceWeakness * bottleneck; });
  PivotGeodesics cut(backbone.admitted(), pivots, workers);
  // Allow for a loop that thins out, unless scattered outliers fill the fold into a flat solid.
  const bool may_thin = whole.residual(kSheetAxes) > kEnoughAxes;
  double least = std::numeric_limits<double>::infinity();
  for (const double cost : kCosts) {
    const std::vector<Edge> added = backbone.admit([&](const Candidate& edge) {
      const double detour = cut.detour(edge);
      // One axis cannot show a loop. With more, a closed loop is less flat but right.
      const bool closes_loop =
          dims > 1 && detour >= kLoopDetour &&
          edge.weakness <= kLoopWeakness * (bottleneck * (may_thin ? backbone.thinning(edge) : 1));
      if (closes_loop) least = std::numeric_limits<double>::infinity();
      return closes_loop || detour * (edge.weakness - bottleneck) <= cost * bottleneck;
    });
    cut.add(backbone.admitted(), added, workers);
    if (cut.residual(kSheetAxes) <= kMaxRise * least) {
      proposals.clear();
      if (is_flatter(cut)) proposals.push_back(backbone.subgraph());
    }
    least = std::min(least, cut.residual(kSheetAxes));
  }

  // In many dimensions a lone shortcut is no weaker than the true edges of a sparse region, but it
  // is among the farther neighbours of both its ends. So is any sampling gap in a curve.
  const Vector radii = kth_lengths(graph, (nodes.k + 1) / 2, workers);
  backbone.start([&](const Candidate& edge) {
    return edge.length <= std::max(radii[edge.first], radii[edge.second]);
  });
  cut = PivotGeodesics(backbone.admitted(), pivots, workers);
  if (is_flatter(cut) && cut.residual(1) > kEnoughAxes) proposals.push_back(backbone.subgraph());
  return proposals;
}

}  // namespace uncrease::detail::repair
