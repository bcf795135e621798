#include "prototypes/engine/epoch.hpp"

#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "prototypes/engine/assignment.hpp"

namespace uncrease {
namespace detail {
namespace {

bool sums_by_winner(const EpochState& state, const Metric& metric) {
  return state.coupling.rule != Coupling::Rule::rank && (metric.traits.straight || !state.learning);
}

Wanted wanted_by(const EpochState& state, const Metric& metric) {
  return {state.learning ? metric.tangent_size(state.frames.cols) : 0, state.space.ignore_missing};
}

// Checks a state, which the caller may have edited or carried over a network.
Boundary check_state(const EpochState& state, Workers& workers) {
  check_not_empty("frames", state.frames);
  check_reach("frames", check_finite("frames", state.frames), 1);
  check_positive("scale", state.scale);
  check_rate("rate", state.rate);
  check_space(state.space, state.cols);
  Boundary boundary(state.space, state.scale, workers);
  const Metric& metric = *boundary.metric;
  check_coupling(state.coupling, state.frames, metric.traits);
  if (state.frames.cols != metric.frame_size(state.cols) ||
      size_of(state.masses) != state.frames.rows ||
      !std::all_of(state.masses.begin(), state.masses.end(), [](double m) { return m >= 0; })) {
    refuse("the parts of the epoch's state do not fit together");
  }
  metric.check("frames", metric.points_of(state.frames));
  return boundary;
}

void check_statistics(const EpochState& state, const Statistics& statistics, const Metric& metric) {
  if (!have_same_shapes(statistics, no_statistics(state.frames.rows, wanted_by(state, metric)))) {
    refuse("the statistics come from another state");
  }
  check_finite("sums", statistics.sums);
  check_finite("observed", statistics.observed);
  check_finite("masses", {statistics.masses.data(), 1, state.frames.rows});
}

}  // namespace

EpochState state_of(Matrix frames, const Coupling& coupling, const Rows& rows) {
  return {coupling,         Vector(frames.rows), 1, true, rows.boundary.space, rows.boundary.scale,
          rows.source.cols, std::move(frames)};
}

Statistics survey(const EpochState& state, const WinnerSearch& search, Indices* labels) {
  const Rows& rows = search.rows;
  const auto metric = make_metric(state.space, rows.workers);
  const Wanted wanted = wanted_by(state, *metric);
  if (sums_by_winner(state, *metric)) {
    const Neighbors found =
        lattice_rule(state.coupling, rows.workers)->winners(state.frames, search);
    if (labels != nullptr) *labels = labels_of(found);
    return sum_by_winner(rows, found, state.frames.rows, wanted);
  }
  if (labels != nullptr) labels->resize(rows.size());
  const auto rule = make_rule(state.coupling, state.frames.rows, !state.learning, rows.workers);
  return sum_by_share(rows, state.frames, *metric, *rule, wanted, labels);
}

Vector masses_of(const EpochState& state, const Statistics& statistics, Workers& workers) {
  if (!sums_by_winner(state, *make_metric(state.space, workers))) return statistics.masses;
  const MatrixView by_winner{statistics.masses.data(), state.frames.rows, 1};
  return lattice_rule(state.coupling, workers)->spread(by_winner).values;
}

void advance(EpochState& state, const Statistics& statistics, Workers& workers) {
  const auto metric = make_metric(state.space, workers);
  const bool gaps = state.space.ignore_missing;
  const Vector masses = masses_of(state, statistics, workers);
  const auto rule =
      sums_by_winner(state, *metric) ? lattice_rule(state.coupling, workers) : nullptr;
  Matrix steps = rule ? rule->spread(statistics.sums) : statistics.sums;
  const Matrix observed = rule && gaps ? rule->spread(statistics.observed) : statistics.observed;
  const Index grain = grain_for(2 * metric->cost(steps.cols));
  workers.for_ranges(steps.rows, grain, [&](Index first, Index last, Index) {
    Indices moving;
    for (Index k = first; k < last; ++k) {
      if (!(masses[k] > 0)) continue;
      moving.push_back(k);
      const double mass = masses[k];
      const double all_mass = state.masses[k] + mass;
      const double share = state.rate * (mass / all_mass);
      const double* frame = state.frames.row(k);
      double* step = steps.row(k);
      for (Index f = 0; f < steps.cols; ++f) {
        const double seen = gaps ? observed(k, f) : mass;
        if (rule) {
          step[f] = seen > 0 ? share * (step[f] / seen - frame[f]) : 0;
        } else {
          step[f] = state.rate * (step[f] / all_mass) * (seen > 0 ? mass / seen : 0);
        }
      }
    }
    metric->exps(state.frames, moving, steps);
  });
}

}  // namespace detail

using namespace detail;

EpochState epoch_state(MatrixView prototypes, const Coupling& coupling, const Space& space,
                       const Execution& execution) {
  Workers workers(execution);
  const Rows own = prototype_rows("prototypes", prototypes, space, workers);
  EpochState state = state_of(frames_for(prototypes, own), coupling, own);
  state.space = space;
  check_state(state, workers);
  return state;
}

Statistics accumulate(const EpochState& state, SampleView X, const Execution& execution) {
  Workers workers(execution);
  check_state(state, workers);
  check_not_empty("X", X);
  Rows rows("X", X, state.space, workers, state.cols);
  rows.rescale(state.scale);
  return survey(state, {rows, state.frames.rows}, nullptr);
}

EpochState apply(EpochState state, const Statistics& statistics, const Execution& execution) {
  Workers workers(execution);
  check_statistics(state, statistics, *check_state(state, workers).metric);
  if (state.learning) advance(state, statistics, workers);
  return state;
}

EpochResult epoch_result(const EpochState& state, const Statistics& statistics,
                         const Execution& execution) {
  Workers workers(execution);
  const Boundary boundary = check_state(state, workers);
  check_statistics(state, statistics, *boundary.metric);
  const double loss =
      boundary.loss(statistics.weight > 0 ? statistics.loss / statistics.weight : 0);
  return {boundary.points_of(state.frames), loss, masses_of(state, statistics, workers)};
}

}  // namespace uncrease
