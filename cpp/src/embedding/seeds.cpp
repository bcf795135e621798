#include "embedding/seeds.hpp"

#include "embedding/charts.hpp"
#include "embedding/evidence.hpp"
#include "embedding/isomap.hpp"
#include "embedding/pca.hpp"
#include "graph/neighbor_graph.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "spaces/rows.hpp"

namespace uncrease {
namespace detail {
namespace {

// One turn of a swiss roll is about twice as long as the roll is wide, and needs six splines.
constexpr double kKnotsPerWidth = 3;

void check_seed_input(MatrixView X, const std::vector<Chart>& charts, Workers& workers,
                      const Space& space = {}) {
  for (const Chart& chart : charts) check_chart(chart);
  check_finite("X", X);
  check_not_empty("X", X);
  const Rows checked("X", X, space, workers);
}

// Returns enough splines for the first coordinate to follow each bend that Isomap unrolled.
Index knots_along(const Chart& chart, const Seed& linear, const Seed& unrolled) {
  if (chart.kind != Chart::Kind::flat || linear.lengths[0] == 0) return kKnots;
  const double wanted = kKnotsPerWidth * unrolled.lengths[0] / linear.lengths[0];
  return static_cast<Index>(std::clamp<double>(wanted, kKnots, kMaxKnots));
}

}  // namespace

Seed seed_charts(MatrixView X, const std::vector<Chart>& charts, bool intrinsic, Workers& workers,
                 const Space& space) {
  Index width = 1;
  Index needed = 1;
  Index count = 1;
  for (const Chart& chart : charts) {
    width = std::max(width, chart.dim);
    needed = std::max(needed, axes_needed(chart));
    count = std::max(count, axes_needed(chart) + spare_axes(chart));
  }
  const ScaledMatrix scaled(
      X, space.is_manifold() ? 1 : safe_scale(largest_magnitude(X.data, X.rows * X.cols)));
  Seed seed;
  Matrix axes;
  if (intrinsic) {
    IsomapModel model = landmark_isomap(unsearched(scaled.view(), space), {count, {}, {}, space},
                                        needed, false, workers);
    axes = std::move(model.embedding);
    seed.along_data = model.graph.n_bridges == 0;
  } else {
    axes = principal_components(scaled.view(), count, workers);
  }
  for (Index c = 0; c < count; ++c) {
    const auto [low, high] = inner_range(axes, c);
    seed.lengths.push_back(high - low);
  }
  for (const Chart& chart : charts)
    seed.charts.push_back(chart_coordinates(axes, chart, width, workers));
  return seed;
}

std::pair<Race, Seed> run_race(MatrixView X, const Chart& chart, Workers& workers,
                               const Space& space) {
  const Seed linear = seed_charts(X, {chart}, false, workers);
  const Seed unrolled = seed_charts(X, {chart}, true, workers, space);
  workers.report("race", 0);
  const Evidence evidence(X, chart, knots_along(chart, linear, unrolled), workers);
  double pca = 0;
  double intrinsic = 0;
  workers.for_each(2, [&](Index side, Index) {
    (side == 0 ? pca : intrinsic) = evidence.of((side == 0 ? linear : unrolled).charts[0]);
  });
  const bool use_intrinsic = intrinsic > pca + 1e-9;  // a tie up to rounding goes to PCA
  const Seed& chosen = use_intrinsic ? unrolled : linear;
  return {{use_intrinsic, chosen.charts[0], pca, intrinsic}, chosen};
}

}  // namespace detail

std::vector<Matrix> intrinsic_seed(MatrixView X, const std::vector<Chart>& charts,
                                   const Execution& execution) {
  detail::Workers workers(execution);
  detail::check_seed_input(X, charts, workers);
  return detail::seed_charts(X, charts, true, workers).charts;
}

std::vector<Matrix> pca_seed(MatrixView X, const std::vector<Chart>& charts,
                             const Execution& execution) {
  detail::Workers workers(execution);
  detail::check_seed_input(X, charts, workers);
  return detail::seed_charts(X, charts, false, workers).charts;
}

Race race_seeds(MatrixView X, const Chart& chart, const Execution& execution, const Space& space) {
  detail::Workers workers(execution);
  detail::check_seed_input(X, {chart}, workers, space);
  const detail::Boundary boundary(space, 1, workers);
  const bool as_given = space.is_manifold() || boundary.is_plain();
  const Matrix encoded = as_given ? Matrix() : boundary.encode(detail::copy_of(X));
  Space undivided = space;
  undivided.divisors.reset();
  return detail::run_race(as_given ? X : MatrixView(encoded), chart, workers, undivided).first;
}

}  // namespace uncrease
