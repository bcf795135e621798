#include "prototypes/gases/relocation.hpp"

#include "numeric/arrays.hpp"
#include "numeric/random.hpp"
#include "numeric/small_matrices.hpp"

namespace uncrease::detail {
namespace {

// Prototypes added per round at first: Fritzke's default, or a sixteenth of a large gas.
constexpr Index kDepth = 5;
constexpr Index kSteps = 4;         // k-means steps after each change; they give most of the gain
constexpr double kLookAhead = 0.8;  // their momentum in the shortened schedule; 0.9 overshoots
constexpr double kMinGain = 1e-4;   // the relative drop in loss that counts as a success
// Failures lower the number added, in a cycle of five. With four cycles, 1 fit in 100 ends 1% above
// the loss of restarted k-means; with two cycles, 1 in 40 does.
constexpr Index kMaxFailures = 4 * kDepth;
// A split moves this fraction of the way to the worst row: near enough to halve the prototype's
// Voronoi region, instead of serving only its edge.
constexpr double kSplit = 0.125;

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
  EpochState state = state_of(std::move(prototypes), {Coupling::Rule::nearest}, stage.rows());
  Momentum momentum;
  for (Index step = 0; step < kSteps; ++step)
    momentum.step(state, stage, look_ahead ? kLookAhead : 0);
  state.learning = false;
  Statistics statistics = stage.gather_statistics(state);
  return {std::move(state.frames), std::move(statistics)};
}

Trial better(Trial first, Trial second) {
  return std::move(second.statistics.loss < first.statistics.loss ? second : first);
}

// Adds prototypes where the error is highest: on the worst rows, or by turns as splits.
Matrix add_prototypes(const Trial& trial, Index failures, Index done, const Metric& metric) {
  Vector errors = trial.statistics.errors;
  const Index depth =
      std::max(kDepth, size_of(errors) / 16) * (kDepth - failures % kDepth) / kDepth;
  if (failures > 0) {  // randomise the choice, since the same one would fail again
    const Vector draws = random_uniform(0, static_cast<std::uint64_t>(done), size_of(errors));
    for (Index k = 0; k < size_of(errors); ++k) errors[k] *= draws[k];
  }
  Indices worst = first_indices(size_of(errors));
  std::stable_sort(worst.begin(), worst.end(),
                   [&](Index a, Index b) { return errors[a] > errors[b]; });
  Matrix prototypes = trial.prototypes;
  for (Index i = 0; i < std::min(depth, size_of(worst)) && errors[worst[i]] > 0; ++i) {
    append_rows(prototypes, row_range(trial.prototypes, worst[i], worst[i] + 1));
    // Moving a copy of the prototype, instead of copying the row, fills the row's missing values.
    metric.move(prototypes.row(prototypes.rows - 1), trial.statistics.worst_rows.row(worst[i]),
                prototypes.cols, failures % 2 == 1 ? kSplit : 1);
  }
  return prototypes;
}

// Removes the least useful prototypes, but keeps each one's nearest other, which takes its rows.
Matrix remove_prototypes(const Trial& trial, Index count, const Metric& metric) {
  const Matrix& prototypes = trial.prototypes;
  const PackedPoints arranged = metric.arrange(prototypes);
  std::vector<bool> dropped(prototypes.rows);
  std::vector<bool> frozen(prototypes.rows);
  Index excess = prototypes.rows - count;
  for (const Index k : order_of(trial.statistics.utilities)) {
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
  return take_rows(prototypes, kept);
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
    trial = refine(remove_prototypes(trial, count, metric), stage, look_ahead);
    if (!(trial.statistics.loss < loss * (1 - effort.gain))) ++failures;
    if (trial.statistics.loss < loss * (1 - kMinGain)) best = std::move(trial);
  }
  return best;
}

}  // namespace

Matrix relocate(const CoupledLearner& learner, const Matrix& given) {
  const Stage& full = learner.stages.full;
  const bool shortened = learner.plan.counts.early() > 0;
  Matrix start = learner.state.frames;
  if (shortened) {
    const Stage& sample = learner.stages.fine();
    const Effort effort = on_sample(start.rows);
    start = run_rounds(refine(std::move(start), sample, true), sample, effort, true).prototypes;
  }
  Trial best = refine(std::move(start), full, shortened);
  // Without momentum no step raises a squared loss, so the result is no worse than `given`.
  if (given.rows > 0) best = better(std::move(best), refine(given, full, false));
  const Effort thorough{std::max<Index>(2, learner.epochs.count() / 3), kMaxFailures, kMinGain};
  best = run_rounds(std::move(best), full, shortened ? kOnAllRows : thorough, shortened);
  Trial last = refine(best.prototypes, full, false);
  return better(std::move(last), std::move(best)).prototypes;
}

}  // namespace uncrease::detail
