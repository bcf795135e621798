#include "embedding/repair/pivots.hpp"

#include <cmath>

#include "embedding/mds.hpp"
#include "embedding/repair/constants.hpp"
#include "graph/paths/dijkstra.hpp"

namespace uncrease::detail::repair {

PivotGeodesics::PivotGeodesics(const CompactGraph& graph, const Indices& pivots, Workers& workers) {
  for (const Index row : pivots) nodes_.push_back(graph.node_of_row[row]);
  geodesics_ = distances_from_each(graph, nodes_, workers);
  summarise();
}

void PivotGeodesics::add(const CompactGraph& graph, const std::vector<Edge>& edges,
                         Workers& workers) {
  if (edges.empty()) return;
  workers.for_each(kPivots, [&](Index p, Index) {
    std::vector<Neighbor> offers;
    for (const auto& [a, b, length] : edges) {
      offers.push_back({geodesics_(p, a) + length, b});
      offers.push_back({geodesics_(p, b) + length, a});
    }
    shorten_paths(graph, offers, geodesics_.row(p), workers);
  });
  summarise();
}

void PivotGeodesics::summarise() {
  Matrix block(kPivots, kPivots);
  for (Index a = 0; a < kPivots; ++a) {
    for (Index b = 0; b < kPivots; ++b) block(a, b) = geodesics_(a, nodes_[b]);
  }
  diameter_ = *std::max_element(block.values.begin(), block.values.end());
  const Execution quiet{1};
  Workers alone(quiet);
  residuals_ =
      residual_variance(block, principal_axes(block, kSheetAxes, alone).coordinates, alone);
}

double PivotGeodesics::residual(Index axes) const {
  return *std::min_element(residuals_.begin(), residuals_.begin() + std::min(axes, kSheetAxes));
}

double PivotGeodesics::detour(const Edge& edge) const {
  double bound = 0;
  for (Index p = 0; p < kPivots; ++p)
    bound = std::max(bound, std::abs(geodesics_(p, edge.first) - geodesics_(p, edge.second)));
  return bound / diameter_;
}

}  // namespace uncrease::detail::repair
