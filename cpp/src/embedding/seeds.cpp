#include "embedding/seeds.hpp"

#include "embedding/charts.hpp"
#include "embedding/evidence.hpp"
#include "embedding/isomap.hpp"
#include "embedding/pca.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"

namespace uncrease {
namespace detail {
namespace {

void check_seed_input(MatrixView X, const std::vector<Chart>& charts) {
  for (const Chart& chart : charts) check_chart(chart);
  check_finite("X", X);
  check_not_empty("X", X);
}

}  // namespace

std::vector<Matrix> seed_charts(MatrixView X, const std::vector<Chart>& charts, bool intrinsic,
                                Workers& workers) {
  Index width = 1;
  Index needed = 1;
  Index count = 1;
  for (const Chart& chart : charts) {
    width = std::max(width, chart.dim);
    needed = std::max(needed, axes_needed(chart));
    count = std::max(count, axes_needed(chart) + spare_axes(chart));
  }
  const ScaledMatrix scaled(X, safe_scale(largest_magnitude(X.data, X.rows * X.cols)));
  IsomapOptions options;
  options.n_components = count;
  const Matrix axes = intrinsic ? landmark_isomap(scaled.view(), options, needed, workers).embedding
                                : principal_components(scaled.view(), count, workers);
  std::vector<Matrix> seeds;
  seeds.reserve(charts.size());
  for (const Chart& chart : charts) seeds.push_back(chart_coordinates(axes, chart, width, workers));
  return seeds;
}

Race run_race(MatrixView X, const Chart& chart, Workers& workers) {
  Matrix linear = seed_charts(X, {chart}, false, workers)[0];
  Matrix unrolled = seed_charts(X, {chart}, true, workers)[0];
  workers.report("race", 0);
  const Evidence evidence(X, chart, workers);
  Race race{false, {}, evidence.of(linear), evidence.of(unrolled)};
  race.intrinsic_wins = race.intrinsic_evidence > race.pca_evidence + 1e-9;  // more than rounding
  race.coords = std::move(race.intrinsic_wins ? unrolled : linear);
  return race;
}

}  // namespace detail

std::vector<Matrix> intrinsic_seed(MatrixView X, const std::vector<Chart>& charts,
                                   const Execution& execution) {
  detail::check_seed_input(X, charts);
  detail::Workers workers(execution);
  return detail::seed_charts(X, charts, true, workers);
}

std::vector<Matrix> pca_seed(MatrixView X, const std::vector<Chart>& charts,
                             const Execution& execution) {
  detail::check_seed_input(X, charts);
  detail::Workers workers(execution);
  return detail::seed_charts(X, charts, false, workers);
}

Race race_seeds(MatrixView X, const Chart& chart, const Execution& execution) {
  detail::check_seed_input(X, {chart});
  detail::Workers workers(execution);
  return detail::run_race(X, chart, workers);
}

}  // namespace uncrease
