#include "prototypes/gases/relocation.hpp"

#include "numeric/arrays.hpp"
#include "numeric/random.hpp"
#include "numeric/small_matrices.hpp"

namespace uncrease::detail {
namespace {

// Prototypes added per round at first: Fritzke's default, or a sixteenth of a large gas.
constexpr Index kDepth = 5;
constexpr Index kSteps = 4;        // k-means steps after each change; they give most of the gain
constexpr double kMinGain = 1e-4;  // the relative drop in loss that counts as a success
// Failures lower the number added, in a cycle of five. With four cycles, 1 fit in 100 ends 1% above
// the loss of restarted k-means; with two cycles, 1 in 40 does.
constexpr Index kMaxFailures = 4 * kDepth;

// How long one run of rounds goes on.
struct Effort {
  Index rounds;
  Index failures;  // it stops after this many rounds that gain less than `gain`
  double gain;
};

// The shortened schedule searches for a good arrangement on its sample, where rounds are cheap and
// gains under a thousandth are noise. The rounds on all rows then serve the small clusters and the
// tails that the sample missed, for as long as they gain. Two failures try both ways of adding.
constexpr Effort kOnAllRows{10, 2, 1e-3};

// With many prototypes a round tries many places at once, so fewer failures are conclusive.
Effort on_sample(Index count) {
  return {25, std::clamp<Index>(320 / count, 2, kMaxFailures), 1e-3};
}

struct Trial {
  Matrix prototypes;
  Statistics statistics;
};

Trial refine(Matrix prototypes, const Stage& stage, bool look_ahead) {
  EpochState state = stage.state_of(std::move(prototypes), {Coupling::Rule::nearest});
  Momentum momentum;
  for (Index step = 0; step < kSteps; ++step)
    momentum.step(state, stage, look_ahead ? kLookAhead : 0);
  state.learning = false;
  Statistics statistics = stage.gather_statistics(state);
  return {std::move(state.encoded), std::move(statistics)};
}

Trial better(Trial first, Trial second) {
  return std::move(second.statistics.loss < first.statistics.loss ? second : first);
}

// Adds prototypes where the error is highest: on the worst rows, or by turns as splits.
Matrix add_prototypes(const Trial& trial, Index failures, Index done, const Metric& metric) {
  Vector errors = trial.statistics.errors;
  const Index depth = relocation_depth(size_of(errors)) * (kDepth - failures % kDepth) / kDepth;
  if (failures > 0) {  // randomise the choice, since the same one would fail again
    const Vector draws = random_uniform(0, static_cast<std::uint64_t>(done), size_of(errors));
    for (Index k = 0; k < size_of(errors); ++k) errors[k] *= draws[k];
  }
  return with_added(trial.prototypes, trial.statistics, largest_positive(errors, depth),
                    failures % 2 == 1 ? kSplit : 1, metric);
}

Trial run_rounds(Trial best, const Stage& stage, Effort effort, bool look_ahead) {
  const Metric& metric = stage.rows().metric();
  const Index count = best.prototypes.rows;
  Index failures = 0;
  for (Index done = 0; done < effort.rounds; ++done) {
    const double loss = best.statistics.loss;
    if (failures == effort.failures || count == 1 || loss == 0) break;
    stage.rows().workers.report("relocation",
                                static_cast<double>(done) / static_cast<double>(effort.rounds));
    Trial trial = refine(add_prototypes(best, failures, done, metric), stage, look_ahead);
    const Indices kept = most_useful(trial.prototypes, trial.statistics.utilities, count, metric);
    trial = refine(take_rows(trial.prototypes, kept), stage, look_ahead);
    if (!(trial.statistics.loss < loss * (1 - effort.gain))) ++failures;
    if (trial.statistics.loss < loss * (1 - kMinGain)) best = std::move(trial);
  }
  return best;
}

}  // namespace

Index relocation_depth(Index count) { return std::max(kDepth, count / 16); }

Indices largest_positive(const Vector& values, Index count) {
  Indices order = first_indices(size_of(values));
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return values[a] > values[b]; });
  const auto is_positive = [](double value) { return value > 0; };
  order.resize(std::min<Index>(count, std::count_if(values.begin(), values.end(), is_positive)));
  return order;
}

Matrix with_added(const Matrix& prototypes, const Statistics& statistics, const Indices& listed,
                  double share, const Metric& metric) {
  Matrix all = prototypes;
  for (const Index k : listed) {
    append_rows(all, row_range(prototypes, k, k + 1));
    // Moving a copy of the prototype, instead of copying the row, fills the row's missing values.
    metric.move(all.row(all.rows - 1), statistics.worst_rows.row(k), all.cols, share);
  }
  return all;
}

// Each removed prototype's nearest other stays, since it takes the rows.
Indices most_useful(const Matrix& prototypes, const Vector& utilities, Index count,
                    const Metric& metric) {
  const PackedPoints arranged = metric.arrange(prototypes);
  std::vector<bool> dropped(prototypes.rows);
  std::vector<bool> frozen(prototypes.rows);
  Index excess = prototypes.rows - count;
  for (const Index k : order_of(utilities)) {
    if (excess == 0 || frozen[k]) continue;
    dropped[k] = frozen[metric.nearest_other(arranged, k).index] = true;
    --excess;
  }
  // Added prototypes fill the freed slots, so that all others keep their indices.
  Indices kept = first_indices(count);
  Index added = count;
  for (Index& k : kept) {
    while (dropped[k]) k = added++;
  }
  return kept;
}

Matrix relocate_on_sample(Matrix prototypes, const Stage& sample) {
  const Effort effort = on_sample(prototypes.rows);
  return run_rounds(refine(std::move(prototypes), sample, true), sample, effort, true).prototypes;
}

Matrix relocate_on_all_rows(Matrix prototypes, const Stage& all) {
  return run_rounds(refine(std::move(prototypes), all, true), all, kOnAllRows, true).prototypes;
}

Matrix relocate(const CoupledLearner& learner, const Matrix& given) {
  const Stage& full = learner.stages.full;
  const bool shortened = learner.plan.counts.early() > 0;
  Matrix start = learner.state.encoded;
  if (shortened) start = relocate_on_sample(std::move(start), learner.stages.fine());
  Trial best = refine(std::move(start), full, shortened);
  // Without momentum no step raises a squared loss, so the result is no worse than `given`.
  if (given.rows > 0) best = better(std::move(best), refine(given, full, false));
  const Effort thorough{std::max<Index>(2, learner.epochs.count() / 3), kMaxFailures, kMinGain};
  best = run_rounds(std::move(best), full, shortened ? kOnAllRows : thorough, shortened);
  Trial last = refine(best.prototypes, full, false);
  return better(std::move(last), std::move(best)).prototypes;
}

}  // namespace uncrease::detail
