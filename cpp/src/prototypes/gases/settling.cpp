#include "prototypes/gases/settling.hpp"

#include "numeric/arrays.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "prototypes/engine/momentum.hpp"
#include "prototypes/gases/relocation.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kMostSteps = 30;
// A step, or a round of relocation, must lower the loss by this share to earn another. All later
// ones together would gain about twice as much.
constexpr double kLeastGain = 2e-3;

// The prototypes with the most error, and as many with the farthest rows.
Indices worth_splitting(const Statistics& statistics) {
  const Index half = (relocation_depth(size_of(statistics.errors)) + 1) / 2;
  Indices chosen = largest_positive(statistics.errors, half);
  Vector distances = statistics.worst_distances;
  for (const Index k : chosen) distances[k] = 0;
  for (const Index k : largest_positive(distances, half)) chosen.push_back(k);
  return chosen;
}

}  // namespace

Matrix settle(Matrix prototypes, const Stage& stage) {
  const Metric& metric = stage.rows().metric();
  const Index count = prototypes.rows;
  EpochState state = stage.state_of(std::move(prototypes), {Coupling::Rule::nearest});
  Momentum momentum;
  Index steps = 0;
  const auto step = [&](bool scoring) {
    stage.rows().workers.report("relocation", static_cast<double>(steps++) / kMostSteps);
    state.masses.resize(state.encoded.rows);
    state.scoring = scoring;
    return momentum.step(state, stage, kLookAhead);
  };
  Statistics statistics = step(true);
  // A step's loss is that of its start, and so at least that of its result.
  Matrix best = state.encoded;
  double least = statistics.loss;
  const auto keep_if_better = [&] {
    if (!(statistics.loss < least)) return false;
    best = state.encoded;
    least = statistics.loss;
    return true;
  };
  for (bool goes_on = count > 1; goes_on && steps < kMostSteps;) {
    state.encoded = with_added(best, statistics, worth_splitting(statistics), kSplit, metric);
    momentum.keep(first_indices(state.encoded.rows), state.encoded);
    step(false);
    statistics = step(true);
    const Vector& utilities = statistics.utilities;
    const Indices kept = most_useful(state.encoded, utilities, count, metric);
    double gain = 0;
    for (Index k = 0; k < count; ++k) gain += utilities[kept[k]] - utilities[k];
    state.encoded = take_rows(state.encoded, kept);
    momentum.keep(kept, state.encoded);
    goes_on = gain > kLeastGain * statistics.loss;
    statistics = step(goes_on);
    if (keep_if_better()) continue;
    if (goes_on) return relocate_on_all_rows(std::move(best), stage);
    state.encoded = best;
    momentum = {};
  }
  for (bool goes_on = true; goes_on && steps < kMostSteps;) {
    statistics = step(false);
    goes_on = statistics.loss < least * (1 - kLeastGain);
    keep_if_better();
  }
  return best;
}

}  // namespace uncrease::detail
