#include "prototypes/gases/relocation.hpp"

#include "numeric/arrays.hpp"
#include "numeric/random.hpp"
#include "numeric/small_matrices.hpp"

namespace uncrease::detail {
namespace {

// Prototypes added at first: Fritzke's number, or a sixteenth of a large gas.
constexpr Index kDepth = 5;
constexpr Index kSteps = 4;     // of k-means after each change, which gain most of what it will
constexpr double kGain = 1e-4;  // of the loss: less is not worth another round
// Each failure lowers the number added. Four times through that range leave one fit in a hundred a
// percent above restarted k-means; twice leave one in forty.
constexpr Index kFailures = 4 * kDepth;
// Of the way to the worst row: near enough to halve the cell, not to serve its rim.
constexpr double kSplit = 0.125;

struct Trial {
  Matrix encoded;
  Statistics statistics;
};

Trial settled(EpochState state, Matrix encoded, const CoupledLearner& learner) {
  const auto gather = [&] {
    return learner.population.gather_statistics(state, learner.search, nullptr);
  };
  state.masses.assign(encoded.rows, 0);
  state.frames = std::move(encoded);
  for (Index step = 0; step < kSteps; ++step) {
    advance(state, gather(), learner.rows.workers);
  }
  state.learning = false;
  Statistics statistics = gather();
  return {std::move(state.frames), std::move(statistics)};
}

// Adds prototypes in cells of high error: by turns on their worst rows, or as splits.
Matrix grown(const Trial& trial, Index failures, Index done, const Metric& metric) {
  Vector errors = trial.statistics.errors;
  const Index depth =
      std::max(kDepth, size_of(errors) / 16) * (kDepth - failures % kDepth) / kDepth;
  if (failures > 0) {  // the same cells would fail again
    const Vector draws = random_uniform(0, static_cast<std::uint64_t>(done), size_of(errors));
    for (Index k = 0; k < size_of(errors); ++k) errors[k] *= draws[k];
  }
  Indices worst = first_indices(size_of(errors));
  std::stable_sort(worst.begin(), worst.end(),
                   [&](Index a, Index b) { return errors[a] > errors[b]; });
  Matrix encoded = trial.encoded;
  for (Index i = 0; i < std::min(depth, size_of(worst)) && errors[worst[i]] > 0; ++i) {
    append_rows(encoded, row_range(trial.encoded, worst[i], worst[i] + 1));
    // Moving there leaves the row's gaps filled.
    metric.move(encoded.row(encoded.rows - 1), trial.statistics.worst_rows.row(worst[i]),
                encoded.cols, failures % 2 == 1 ? kSplit : 1);
  }
  return encoded;
}

// Drops those whose loss costs least. That cost counts on the nearest other, which stays.
Matrix shrunk(const Trial& trial, Index count, const Metric& metric) {
  const Matrix& encoded = trial.encoded;
  const PackedPoints arranged = metric.arrange(encoded);
  std::vector<bool> dropped(encoded.rows);
  std::vector<bool> frozen(encoded.rows);
  Index excess = encoded.rows - count;
  for (const Index k : order_of(trial.statistics.utilities)) {
    if (excess == 0 || frozen[k]) continue;
    dropped[k] = frozen[metric.nearest_other(arranged, k).index] = true;
    --excess;
  }
  // The added ones take the free places, so that all others keep their numbers.
  Indices kept = first_indices(count);
  Index added = count;
  for (Index& k : kept) {
    while (dropped[k]) k = added++;
  }
  return take_rows(encoded, kept);
}

}  // namespace

Matrix relocate(const CoupledLearner& learner, const std::vector<Matrix>& starts) {
  const EpochState& state = learner.state;
  const EpochState blank{
      {Coupling::Rule::nearest}, {}, 1, true, state.space, state.scale, state.cols};
  const auto settle = [&](Matrix encoded) { return settled(blank, std::move(encoded), learner); };
  Trial best = settle(starts[0]);
  for (Index i = 1; i < size_of(starts); ++i) {
    Trial other = settle(starts[i]);
    if (other.statistics.loss < best.statistics.loss) best = std::move(other);
  }
  const Metric& metric = learner.rows.metric();
  const Index count = best.encoded.rows;
  const Index rounds = std::max<Index>(2, learner.epochs.count() / 3);
  Index failures = 0;
  for (Index done = 0; done < rounds; ++done) {
    if (failures == kFailures || count == 1 || best.statistics.loss == 0) break;
    learner.rows.workers.report("relocation",
                                static_cast<double>(done) / static_cast<double>(rounds));
    Trial trial = settle(shrunk(settle(grown(best, failures, done, metric)), count, metric));
    if (trial.statistics.loss < best.statistics.loss * (1 - kGain)) {
      best = std::move(trial);
    } else {
      ++failures;
    }
  }
  Trial last = settle(best.encoded);
  return std::move(last.statistics.loss <= best.statistics.loss ? last.encoded : best.encoded);
}

}  // namespace uncrease::detail
