#include "prototypes/engine/stages.hpp"

#include "numeric/checks.hpp"
#include "prototypes/engine/outlier_weights.hpp"
#include "prototypes/engine/sample.hpp"

namespace uncrease::detail {
namespace {

// Rows per prototype. With half as many, maps follow the noise of the sample and become twisted.
constexpr Index kCoarseRows = 12;
constexpr Index kFineRows = 48;
constexpr Index kLeastSample = 4000;  // it has a few rows of any cluster above a thousandth

// A uniform sample could miss the few rows that hold most of the weight. So there are samples only
// if no weight is more than this many times another. A sample's weighted mean is then as precise
// as the plain mean of at least 64% as many rows (Kish's effective sample size).
constexpr double kMostUnequal = 4;

bool has_similar_weights(const Population& population) {
  const auto [lightest, heaviest] = population.weight_range();
  return heaviest <= kMostUnequal * lightest;
}

WinnerSearch::Memory memory_if(bool cached) {
  return cached ? WinnerSearch::new_memory() : nullptr;
}

}  // namespace

EpochCounts count_epochs(const Training& training, Index rows, EpochCounts usual) {
  if (!training.max_iter && rows > kSmallRows) return usual;
  const Index epochs = training.max_iter.value_or(kMostEpochs);
  check_range("max_iter", epochs, 1);
  return {0, 0, epochs};
}

Stage::Stage(const Population& all, Index prototypes, bool cached)
    : population_(all), search_(all.rows(), prototypes, memory_if(cached)) {}

Stage::Stage(Rows sample, Index prototypes, bool cached)
    : sample_(std::make_shared<const Rows>(std::move(sample))),
      population_(*sample_),
      search_(*sample_, prototypes, memory_if(cached)) {}

Stages::Stages(const Population& population, Index prototypes, EpochCounts epochs, bool cached,
               const Fringe& fringe)
    : counts(epochs), full(population, prototypes, cached) {
  if (counts.early() == 0 || !has_similar_weights(population)) return;
  std::optional<Rows> drawn;
  for (const auto& [stage, per_prototype] :
       {std::pair(&fine_, kFineRows), std::pair(&coarse_, kCoarseRows)}) {
    const Index size = std::max(kLeastSample, per_prototype * prototypes);
    // Leaving out less than a third of the rows saves less than a second cache costs.
    if (3 * size > 2 * population.counted()) continue;
    Rows sample = spread_sample(drawn ? Population(*drawn) : population, size);
    drawn.emplace(sample);
    downweight_outliers(sample, fringe);
    stage->emplace(std::move(sample), prototypes, cached);
  }
}

Index Stages::steps_before(Index epoch) const {
  return std::min(epoch, counts.coarse) * coarse().counted() +
         std::clamp<Index>(epoch - counts.coarse, 0, counts.fine) * fine().counted() +
         std::max<Index>(epoch - counts.early(), 0) * full.counted();
}

}  // namespace uncrease::detail
