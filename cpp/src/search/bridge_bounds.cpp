#include "search/bridge_bounds.hpp"

#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"
#include "spaces/metric.hpp"

namespace uncrease::detail {

BridgeBounds::BridgeBounds(MatrixView points, const ComponentLabels& parts, Workers& workers)
    : points_(points),
      workers_(workers),
      error_(static_cast<double>(points.cols + 16) * 0x1p-50),
      members_(parts.count),
      centres_(parts.count, points.cols),
      spans_(parts.count, padded(parts.count)),
      extremes_(parts.count, std::vector<Extreme>(parts.count)) {
  for (Node row = 0; row < points.rows; ++row) {
    if (parts.labels[row] == ComponentLabels::kIgnored) continue;
    members_[parts.labels[row]].push_back(row);
    const double share = 1 / static_cast<double>(members_[parts.labels[row]].size());
    double* centre = centres_.row(parts.labels[row]);
    for (Index f = 0; f < points.cols; ++f) centre[f] += share * (points(row, f) - centre[f]);
  }
  const auto metric = make_metric({}, workers);
  const PackedPoints centres = metric->arrange(centres_);
  workers.for_each(parts.count, [&](Index a, Index) {
    metric->rdists(centres_.row(a), centres, spans_.row(a));
    for (Index b = 0; b < parts.count; ++b) {
      spans_(a, b) = 2 * std::sqrt(spans_(a, b)) * (1 + error_) + 0x1p-480;
    }
    Vector squares(padded(parts.count));
    for (const Node row : members_[a]) {
      workers.poll();
      metric->rdists(points.row(row), centres, squares.data());
      for (Index b = 0; b < parts.count; ++b) {
        const double value = position(squares[a], squares[b]);
        if (value > extremes_[a][b].value) extremes_[a][b] = {value, row};
      }
    }
  });
}

double BridgeBounds::position(double to_own, double to_other) const {
  return to_own - to_other + error_ * (to_own + to_other) + 0x1p-960;
}

double BridgeBounds::least_rdist(Index a, Index b, double value) const {
  const double gap = std::max(-extremes_[b][a].value - value, 0.0) / spans_(a, b);
  return gap * gap * (1 - error_) - 0x1p-960;
}

void BridgeBounds::narrow(ComponentLabels& components) const {
  const Index parts = size_of(members_);
  const auto component_of = [&](Index part) { return components.labels[members_[part][0]]; };
  const auto pair_bound = [&](Index a, Index b) {
    return least_rdist(a, b, extremes_[a][b].value);
  };

  // Each part and its nearest part in another component have two rows that face each other. Their
  // distance is an upper bound on the component's shortest bridge.
  Vector limits(components.count, kInf);
  for (Index a = 0; a < parts; ++a) {
    Neighbor nearest;
    for (Node b = 0; b < parts; ++b) {
      if (component_of(b) != component_of(a)) nearest = std::min(nearest, {pair_bound(a, b), b});
    }
    const double rdist =
        squared_distance(points_.row(extremes_[a][nearest.index].row),
                         points_.row(extremes_[nearest.index][a].row), points_.cols);
    limits[component_of(a)] = std::min(limits[component_of(a)], rdist);
  }

  workers_.for_each(parts, [&](Index a, Index) {
    const double limit = limits[component_of(a)];
    Indices reachable;
    for (Index b = 0; b < parts; ++b) {
      if (component_of(b) != component_of(a) && pair_bound(a, b) <= limit) reachable.push_back(b);
    }
    for (const Node row : members_[a]) {
      if (!components.needs_bridge(row)) continue;
      const auto to = [&](Index part) {
        return squared_distance(points_.row(row), centres_.row(part), points_.cols);
      };
      const double to_own = to(a);
      const auto within = [&](Index b) {
        return least_rdist(a, b, position(to_own, to(b))) <= limit;
      };
      if (std::none_of(reachable.begin(), reachable.end(), within)) components.searching[row] = 0;
    }
  });
}

}  // namespace uncrease::detail
