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

// Unequal weights make a sample worth fewer rows. This is by what factor (Kish's design effect).
double design_effect(const Population& population) {
  if (!population.rows().source.is_weighted) return 1;
  const Rows sample = spread_sample(population, kLeastSample);
  double largest = 0;
  for (Index r = 0; r < sample.size(); ++r) largest = std::max(largest, sample.weight(r));
  double sum = 0;
  double squares = 0;
  for (Index r = 0; r < sample.size(); ++r) {
    const double weight = sample.weight(r) / largest;
    sum += weight;
    squares += weight * weight;
  }
  return static_cast<double>(sample.size()) * squares / (sum * sum);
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
  if (counts.early() == 0) return;
  const double effect = design_effect(population);
  std::optional<Rows> drawn;
  for (const auto& [stage, per_prototype] :
       {std::pair(&fine_, kFineRows), std::pair(&coarse_, kCoarseRows)}) {
    const double size =
        effect * static_cast<double>(std::max(kLeastSample, per_prototype * prototypes));
    // Leaving out less than a third of the rows saves less than a second cache costs.
    if (3 * size > 2 * static_cast<double>(population.counted())) continue;
    Rows sample = spread_sample(drawn ? Population(*drawn) : population, static_cast<Index>(size));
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
