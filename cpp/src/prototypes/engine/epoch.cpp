#include "prototypes/engine/epoch.hpp"

#include <tuple>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/scaling.hpp"
#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/outlier_weights.hpp"
#include "prototypes/engine/schedule.hpp"
#include "search/choose.hpp"

namespace uncrease {
namespace detail {
namespace {

Wanted wanted_by(const EpochState& state, const Metric& metric) {
  const Index dims = state.encoded.cols;
  const bool scores =
      state.coupling.rule == Coupling::Rule::nearest && (!state.learning || state.scoring);
  // Evaluating a lone prototype sums the rows themselves, for the means that fill missing values.
  const bool totals = scores && state.encoded.rows == 1 && state.space.ignore_missing;
  return {state.learning || totals ? metric.tangent_size(dims) : 0,
          state.space.ignore_missing ? dims : 0, scores ? dims : 0};
}

// Validates a state, which the caller may have edited or sent over a network.
Boundary check_state(const EpochState& state, Workers& workers) {
  check_not_empty("encoded", state.encoded);
  check_scaled_range("encoded", check_finite("encoded", state.encoded), 1);
  check_positive("scale", state.scale);
  check_rate("rate", state.rate);
  check_space(state.space, state.cols);
  Boundary boundary(state.space, state.scale, workers);
  const Metric& metric = *boundary.metric;
  check_coupling(state.coupling, state.encoded, metric.traits);
  const auto are_encoded = [&](const Matrix& part) {
    return part.rows == 0 || part.cols == state.encoded.cols;
  };
  if (!are_encoded(state.outlier_rule.centre) || !are_encoded(state.outlier_rule.others) ||
      state.encoded.cols != metric.encoded_size(state.cols) ||
      size_of(state.masses) != state.encoded.rows || !are_magnitudes(state.masses) ||
      !fits_by_column(state.observed, state.encoded) || !are_magnitudes(state.observed.values)) {
    refuse("the parts of the epoch's state do not fit together");
  }
  for (const Matrix* part : {&state.outlier_rule.centre, &state.outlier_rule.others}) {
    check_scaled_range("outlier_rule", check_finite("outlier_rule", *part), 1);
  }
  if (const Vector& origin = state.rounding.origin; !origin.empty()) {
    check_range("len(rounding.origin)", size_of(origin), state.encoded.cols, state.encoded.cols);
    const MatrixView point{origin.data(), 1, size_of(origin)};
    check_scaled_range("rounding", check_finite("rounding", point), 1);
    if (!(state.rounding.scale >= 0x1p-400 && state.rounding.scale <= 0x1p400))
      refuse("the scale of the rounding must be between 2^-400 and 2^400");
  }
  metric.check("encoded", metric.decode(state.encoded));
  return boundary;
}

// With `ranks` = 2, the distance to the second nearest prototype is found too.
Winners find_winners(const EpochState& state, const WinnerSearch& search, Index ranks) {
  const Rows& rows = search.rows;
  const Index k = std::min(ranks, state.encoded.rows);
  const auto& [origin, scale] = state.rounding;
  if (!origin.empty() && state.coupling.rule != Coupling::Rule::heskes &&
      !state.space.ignore_missing && can_round(rows))
    return {search.rounded(state.encoded, k, origin, scale)};
  if (ranks > 1) return {nearest_of(state.encoded, rows, k)};
  return winner_rule(state.coupling, rows.workers)->winners(state.encoded, search);
}

Rows rows_for(const EpochState& state, SampleView X, std::optional<double> largest,
              Workers& workers) {
  check_state(state, workers);
  check_not_empty("X", X);
  Rows rows("X", X, state.space, workers, state.cols, largest);
  rows.rescale(state.scale);
  downweight_outliers(rows, state.outlier_rule);
  return rows;
}

}  // namespace

bool sums_by_winner(const EpochState& state, const Metric& metric) {
  return state.coupling.rule != Coupling::Rule::rank && (metric.traits.straight || !state.learning);
}

void check_statistics(const EpochState& state, const Statistics& statistics, const Metric& metric) {
  if (!have_same_shapes(statistics, no_statistics(state.encoded.rows, wanted_by(state, metric)))) {
    refuse("the statistics come from another state");
  }
  check_finite("sums", statistics.sums);
  check_finite("observed", statistics.observed);
  check_finite("masses", {statistics.masses.data(), 1, state.encoded.rows});
}

EpochState state_of(Matrix encoded, const Coupling& coupling, const Rows& rows) {
  return {coupling,         Vector(encoded.rows), 1, true, rows.boundary.space, rows.boundary.scale,
          rows.source.cols, std::move(encoded)};
}

Statistics gather_statistics(const EpochState& state, const WinnerSearch& search, Indices* labels) {
  const Rows& rows = search.rows;
  const auto metric = make_metric(state.space, rows.workers);
  const Wanted wanted = wanted_by(state, *metric);
  if (sums_by_winner(state, *metric)) {
    const Winners winners = find_winners(state, search, wanted.worst_rows > 0 ? 2 : 1);
    if (labels != nullptr) *labels = labels_of(winners.found);
    return sum_by_winner(rows, winners, state.encoded.rows, wanted);
  }
  // A gas at its final lambda only needs each row's two nearest prototypes to be evaluated.
  const Index count = state.encoded.rows;
  if (!state.learning && metric->traits.flat && rank_weights(state.coupling.width, 2).size() == 1 &&
      state.coupling.rule == Coupling::Rule::rank) {
    const Winners winners{nearest_of(state.encoded, rows, std::min<Index>(2, count))};
    if (labels != nullptr) *labels = labels_of(winners.found);
    Statistics statistics = sum_by_winner(rows, winners, count, wanted);
    statistics.links = links_of(rows, winners.found, count);
    return statistics;
  }
  if (labels != nullptr) labels->resize(rows.size());
  const auto rule = make_rule(state.coupling, state.encoded.rows, !state.learning, rows.workers);
  return sum_by_share(rows, state.encoded, *metric, *rule, wanted, labels);
}

Masses masses_of(const EpochState& state, const Statistics& statistics, Workers& workers) {
  if (!sums_by_winner(state, *make_metric(state.space, workers))) {
    return {statistics.masses, statistics.observed};
  }
  const auto rule = winner_rule(state.coupling, workers);
  return {rule->spread({statistics.masses.data(), state.encoded.rows, 1}).values,
          statistics.observed.cols > 0 ? rule->spread(statistics.observed) : statistics.observed};
}

void advance(EpochState& state, const Statistics& statistics, Workers& workers) {
  const auto metric = make_metric(state.space, workers);
  const Masses earlier{state.masses, state.observed};
  const Masses masses = masses_of(state, statistics, workers);
  const bool by_winner = sums_by_winner(state, *metric);
  Matrix steps =
      by_winner ? winner_rule(state.coupling, workers)->spread(statistics.sums) : statistics.sums;
  const Index grain = grain_for(2 * metric->cost(steps.cols));
  workers.for_ranges(steps.rows, grain, [&](Index first, Index last, Index) {
    Indices moving;
    for (Index k = first; k < last; ++k) {
      if (!(masses.whole[k] > 0)) continue;
      moving.push_back(k);
      double* step = steps.row(k);
      const double* point = state.encoded.row(k);
      // Without missing values all columns have the same mass, and are handled as one run.
      const Index run = masses.observed.cols + earlier.observed.cols > 0 ? 1 : steps.cols;
      for (Index f = 0; f < steps.cols; f += run) {
        const double seen = masses.at(k, f);
        const double all_seen = earlier.at(k, f) + seen;
        if (!(seen > 0)) {
          step[f] = 0;
        } else if (const double rate = state.rate; by_winner) {
          const double share = rate * (seen / all_seen);
          for (Index c = f; c < f + run; ++c) step[c] = share * (step[c] / seen - point[c]);
        } else {
          for (Index c = f; c < f + run; ++c) step[c] = rate * (step[c] / all_seen);
        }
      }
    }
    metric->exps(state.encoded, moving, steps);
  });
}

}  // namespace detail

using namespace detail;

EpochState epoch_state(MatrixView prototypes, const Coupling& coupling, const Space& space,
                       const Execution& execution) {
  Workers workers(execution);
  const Rows own = prototype_rows("prototypes", prototypes, space, workers);
  EpochState state = state_of(encode_prototypes(prototypes, own), coupling, own);
  state.space = space;
  check_state(state, workers);
  return state;
}

struct Accumulator::Memory {
  // The shape of the rows and the settings that determine their encoding.
  using Signature =
      std::tuple<Index, Index, std::string, std::optional<Vector>, double, Vector, double>;
  Signature signature;
  std::optional<double> largest;  // set once the rows are known to have no missing values
  WinnerSearch::Memory search;
};

Statistics Accumulator::accumulate(const EpochState& state, SampleView X,
                                   const Execution& execution) {
  Workers workers(execution);
  const Memory::Signature signature{X.rows,
                                    X.cols,
                                    state.space.kind.name,
                                    state.space.divisors,
                                    state.scale,
                                    state.rounding.origin,
                                    state.rounding.scale};
  const bool known = memory_ && memory_->signature == signature;
  if (!known) memory_ = std::make_shared<Memory>(Memory{signature, {}, WinnerSearch::new_memory()});
  const Rows rows = rows_for(state, X, memory_->largest, workers);
  if (!rows.has_missing()) memory_->largest = rows.largest;
  return gather_statistics(state, {rows, state.encoded.rows, memory_->search}, nullptr);
}

Statistics accumulate(const EpochState& state, SampleView X, const Execution& execution) {
  Workers workers(execution);
  const Rows rows = rows_for(state, X, {}, workers);
  return gather_statistics(state, {rows, state.encoded.rows}, nullptr);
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
  auto [masses, observed] = masses_of(state, statistics, workers);
  return {boundary.decode(state.encoded), loss, std::move(masses), std::move(observed)};
}

}  // namespace uncrease
