#include "embedding/probes.hpp"

#include <cmath>

#include "embedding/mds.hpp"
#include "graph/wavefront.hpp"
#include "numeric/arrays.hpp"

namespace uncrease::detail {
namespace {

// On a curve, no probe lies off the path between the ends by more than a twentieth of it, and one
// axis explains the distances. A strip passes from about eight times as long as wide.
constexpr double kThin = 1.1;
constexpr double kStraight = 0.01;

}  // namespace

Probed::Probed(const CompactGraph& graph, const Indices& probes, Workers& workers)
    : block_(size_of(probes), size_of(probes)) {
  for (const Index row : probes) nodes_.push_back(graph.node_of_row[row]);
  geodesics = distances_from_each(graph, nodes_, workers);
  judge();
}

void Probed::add(const CompactGraph& graph, const std::vector<Edge>& edges, Workers& workers) {
  workers.for_each(size_of(nodes_), [&](Index p, Index) {
    std::vector<Neighbor> offers;
    const auto offer = [&](Node from, Node to, double length) {
      const double distance = geodesics(p, from) + length;
      if (distance < geodesics(p, to)) offers.push_back({distance, to});
    };
    for (const Edge& edge : edges) {
      offer(edge.first, edge.second, edge.length);
      offer(edge.second, edge.first, edge.length);
    }
    shorten_paths(graph, offers, geodesics.row(p), workers);
  });
  judge();
}

void Probed::judge() {
  for (Index a = 0; a < block_.rows; ++a) {
    for (Index b = 0; b < block_.cols; ++b) block_(a, b) = geodesics(a, nodes_[b]);
  }
  const Execution quiet{1};
  Workers alone(quiet);
  residuals_ =
      residual_variance(block_, principal_axes(block_, kSheetAxes, alone).coordinates, alone);
  for (Index c = 1; c < kSheetAxes; ++c) residuals_[c] = std::min(residuals_[c], residuals_[c - 1]);
}

double Probed::diameter() const {
  return *std::max_element(block_.values.begin(), block_.values.end());
}

double Probed::detour(const Edge& edge) const {
  double bound = 0;
  for (Index p = 0; p < geodesics.rows; ++p) {
    bound = std::max(bound, std::abs(geodesics(p, edge.first) - geodesics(p, edge.second)));
  }
  return bound;
}

std::optional<std::pair<Index, Index>> Probed::ends_of_curve() const {
  const Index at =
      std::max_element(block_.values.begin(), block_.values.end()) - block_.values.begin();
  const Index a = at / block_.cols;
  const Index b = at % block_.cols;
  for (Index p = 0; p < block_.cols; ++p) {
    if (block_(a, p) + block_(b, p) >= kThin * block_(a, b)) return std::nullopt;
  }
  if (residuals_[0] >= kStraight) return std::nullopt;
  return std::pair(a, b);
}

}  // namespace uncrease::detail
