#include "embedding/short_circuits.hpp"

#include <array>

#include "graph/backbone.hpp"
#include "numeric/arrays.hpp"
#include "spaces/neighbors.hpp"

namespace uncrease::detail {
namespace {

// Many short circuits leave the residual variance below this, which noise and images exceed.
constexpr double kShapeless = 0.4;
// Closing holes moves the residual either way by less than this factor.
constexpr double kRise = 1.5;
// Costs are the detour, as a share of the diameter, times the weakness in excess of the binding
// level. A detour within the first share is too short to distort the picture, whatever its cost.
constexpr std::array kCosts{1.0 / 32, 1.0 / 16, 1.0 / 8, 1.0 / 4};
constexpr Index kRounds = 2;  // a closed hole shortens the detours of those next to it
// A true loop is cut at its weakest section. Round a hole or a tube that is a wide seam, with as
// many fair edges as a row has neighbours, where a short circuit has one or two. A narrow band is
// cut at a few edges, but these join the two ends of what is left, as short circuits seldom do.
// Each pair is a share of the longest path, and a multiple of the binding level. On a curve the
// section is a single gap, of any weakness.
constexpr std::pair kWideSeam{0.65, 1.5};
constexpr std::pair kEndToEnd{0.9, 2.0};
constexpr double kCurveEndToEnd = 0.95;
// Where a loop thins out, its level rises with the spacing of the rows. A haze of outliers is thin
// too, but fills a fold into a solid that is flatter than this, as no loop is. A sheet with a
// hole is as flat, and a single fair edge closes that, since there is so little to gain by a cut.
constexpr double kSolid = 0.015;
// In a graph of fewer neighbourhoods from end to end, every gap between rows looks like a fold.
// They are measured at the upper quartile, since sparse tails are what gets cut there.
constexpr double kLeastRadii = 12;

// A lower bound for each refused edge.
Vector detours_of(const Backbone& backbone, const Probed& probed, Workers& workers) {
  Vector detours(backbone.refused().size());
  workers.for_ranges(size_of(detours), grain_for(4 * kProbes), [&](Index first, Index last, Index) {
    for (Index e = first; e < last; ++e) detours[e] = probed.detour(backbone.refused()[e]);
  });
  return detours;
}

std::vector<bool> affordable(const Backbone& backbone, const Probed& probed, const Vector& detours,
                             double cost) {
  const double diameter = probed.diameter();
  std::vector<bool> cheap;
  for (Index e = 0; e < size_of(detours); ++e) {
    const double share = detours[e] / diameter;
    const double excess = backbone.refused()[e].weakness - backbone.binding();
    cheap.push_back(share <= kCosts[0] || share * excess <= cost * backbone.binding());
  }
  return cheap;
}

double longest_path(const CompactGraph& graph, const Probed& probed, const Density& density,
                    Workers& workers) {
  const Vector parts = workers.collect<double>(
      graph.size, grain_for(kProbes), [&](Index first, Index last, Vector& list) {
        double longest = 0;
        for (Index node = first; node < last; ++node) {
          if (density.is_remote(graph.row_of_node[node])) continue;
          for (Index p = 0; p < probed.geodesics.rows; ++p)
            longest = std::max(longest, probed.geodesics(p, node));
        }
        list.push_back(longest);
      });
  return *std::max_element(parts.begin(), parts.end());
}

// Returns whether there are any.
bool add_loop_closers(const Backbone& backbone, const Probed& probed, const Vector& detours,
                      double longest, Index k, bool solid, std::vector<bool>& chosen) {
  const double along_curve = probed.ends_of_curve() ? kCurveEndToEnd * probed.diameter() : kFar;
  Indices seam;
  Indices closers;
  for (Index e = 0; e < size_of(chosen); ++e) {
    const Backbone::Candidate& edge = backbone.refused()[e];
    const double detour = detours[e];
    const double level = backbone.binding() * (solid ? 1 : backbone.thinning(edge));
    const auto meets = [&](std::pair<double, double> rule) {
      return detour >= rule.first * longest && edge.weakness <= rule.second * level;
    };
    if (meets(kWideSeam)) seam.push_back(e);
    if (meets(kEndToEnd) || detour >= along_curve) closers.push_back(e);
  }
  if (solid || size_of(seam) >= k) closers.insert(closers.end(), seam.begin(), seam.end());
  for (const Index e : closers) chosen[e] = true;
  return !closers.empty();
}

}  // namespace

std::vector<Edge> find_short_circuits(const CompactGraph& graph, const Density& density,
                                      const Indices& probes, Probed& probed, Index k, Index d,
                                      Workers& workers) {
  if (probed.residual(d) <= kFlat || probed.residual() > kShapeless) return {};
  Backbone backbone(graph, density, k, workers);
  if (backbone.refused().empty()) return {};
  Probed cut(backbone.admitted(), probes, workers);
  Probed best = cut;
  std::vector<Edge> refused;
  double least = kFar;
  const bool solid = probed.residual() < kSolid;
  for (const double cost : kCosts) {
    for (Index round = 0; round < kRounds; ++round) {
      const Vector detours = detours_of(backbone, cut, workers);
      std::vector<bool> chosen = affordable(backbone, cut, detours, cost);
      // One axis cannot show a loop. With more, a closed loop is less flat but right.
      if (d > 1) {
        const double longest = longest_path(graph, cut, density, workers);
        if (add_loop_closers(backbone, cut, detours, longest, k, solid, chosen)) least = kFar;
      }
      if (std::find(chosen.begin(), chosen.end(), true) == chosen.end()) break;
      cut.add(backbone.admitted(), backbone.admit(chosen), workers);
    }
    if (cut.residual() <= kRise * least) {
      best = cut;
      refused.assign(backbone.refused().begin(), backbone.refused().end());
    }
    least = std::min(least, cut.residual());
  }

  const bool flatter =
      2 * best.residual() < probed.residual() || 2 * best.residual(d) < probed.residual(d);
  const bool wide = best.diameter() >= kLeastRadii * at_rank(density.radii, 3 * graph.size / 4);
  if (!flatter || !wide || best.residual() >= kSheet) return {};
  probed = std::move(best);
  return refused;
}

}  // namespace uncrease::detail
