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
// A split moves this fraction of the way to the worst row: near enough to halve the prototype's
// Voronoi region, instead of serving only its edge.
constexpr double kSplit = 0.125;

struct Trial {
  Matrix prototypes;
  Statistics statistics;
};

Trial refine(EpochState state, Matrix prototypes, const CoupledLearner& learner) {
  const auto gather = [&] {
    return learner.population.gather_statistics(state, learner.search, nullptr);
  };
  state.masses.assign(prototypes.rows, 0);
  state.frames = std::move(prototypes);
  for (Index step = 0; step < kSteps; ++step) {
    advance(state, gather(), learner.rows.workers);
  }
  state.learning = false;
  Statistics statistics = gather();
  return {std::move(state.frames), std::move(statistics)};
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

}  // namespace

Matrix relocate(const CoupledLearner& learner, const std::vector<Matrix>& starts) {
  const EpochState& state = learner.state;
  const EpochState blank{
      {Coupling::Rule::nearest}, {}, 1, true, state.space, state.scale, state.cols};
  const auto refined = [&](Matrix start) { return refine(blank, std::move(start), learner); };
  Trial best = refined(starts[0]);
  for (Index i = 1; i < size_of(starts); ++i) {
    Trial other = refined(starts[i]);
    if (other.statistics.loss < best.statistics.loss) best = std::move(other);
  }
  const Metric& metric = learner.rows.metric();
  const Index count = best.prototypes.rows;
  const Index rounds = std::max<Index>(2, learner.epochs.count() / 3);
  Index failures = 0;
  for (Index done = 0; done < rounds; ++done) {
    if (failures == kMaxFailures || count == 1 || best.statistics.loss == 0) break;
    learner.rows.workers.report("relocation",
                                static_cast<double>(done) / static_cast<double>(rounds));
    Trial trial = refined(
        remove_prototypes(refined(add_prototypes(best, failures, done, metric)), count, metric));
    if (trial.statistics.loss < best.statistics.loss * (1 - kMinGain)) {
      best = std::move(trial);
    } else {
      ++failures;
    }
  }
  Trial last = refined(best.prototypes);
  return std::move((last.statistics.loss <= best.statistics.loss ? last : best).prototypes);
}

}  // namespace uncrease::detail
