#include "prototypes/engine/stages.hpp"

#include "numeric/checks.hpp"
#include "numeric/random.hpp"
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

// Rounding is tested on this many rows. It may add this share to their squared errors, on average.
constexpr Index kTestRows = 256;
constexpr double kRoundingLoss = 0.002;

// Leaving out less than a third of the rows saves less than a second cache costs.
std::optional<Index> sample_size(Index per_prototype, Index prototypes, Index rows) {
  const Index size = std::max(kLeastSample, per_prototype * prototypes);
  return 3 * size > 2 * rows ? std::nullopt : std::optional(size);
}

// Random rows stand in for the prototypes. Rounding fails the test where those are close together
// for their distance from the mean: in distant clusters, or if one column dwarfs the others.
Rounding harmless_rounding(const Rows& rows, Index prototypes) {
  if (rows.size() < prototypes + kTestRows) return {};
  const Indices drawn = random_sample(0, 5, rows.size(), prototypes + kTestRows);
  const Matrix points = rows.take({drawn.begin(), drawn.begin() + prototypes});
  const Rows tested = rows.subset({drawn.begin() + prototypes, drawn.end()});
  Rounding rounding{column_means(tested.take(first_indices(kTestRows)))};
  rounding.scale = rounding_scale(points, rounding.origin.data());
  const Neighbors exact = nearest_of(points, tested, 1);
  const Neighbors found =
      Winners{nearest_rounded(points, tested, 1, rounding.origin, rounding.scale), points}.measured(
          tested);
  double loss = 0;
  for (Index r = 0; r < kTestRows; ++r)
    loss += found.rdists[r] > 0 ? 1 - exact.rdists[r] / found.rdists[r] : 0;
  return loss <= kRoundingLoss * kTestRows ? rounding : Rounding();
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

bool can_project(const Population& population, const Training& training) {
  return !training.max_iter && has_similar_weights(population) && is_wide(population);
}

Stage::Stage(const Population& all, Index prototypes, bool cached)
    : population_(all), search_(all.rows(), prototypes, memory_if(cached)) {}

Stage::Stage(Rows sample, Index prototypes, bool cached)
    : sample_(std::make_shared<const Rows>(std::move(sample))),
      population_(*sample_),
      search_(*sample_, prototypes, memory_if(cached)) {}

EpochState Stage::state_of(Matrix encoded, const Coupling& coupling) const {
  EpochState state = detail::state_of(std::move(encoded), coupling, rows());
  state.rounding = rounding;
  return state;
}

ProjectedStages::ProjectedStages(const Rows& sample, Index prototypes)
    : Projection(sample),
      fine(rows, prototypes, true),
      coarse(spread_sample(rows,
                           sample_size(kCoarseRows, prototypes, rows.size()).value_or(rows.size())),
             prototypes, true) {
  coarse.rounding = fine.rounding = harmless_rounding(rows, prototypes);
}

Stages::Stages(const Population& population, Index prototypes, EpochCounts epochs, bool cached,
               const OutlierRule& outlier_rule)
    : counts(epochs), full(population, prototypes, cached) {
  if (counts.early() == 0 || !has_similar_weights(population)) return;
  std::optional<Rows> drawn;
  for (const auto& [stage, per_prototype] :
       {std::pair(&fine_, kFineRows), std::pair(&coarse_, kCoarseRows)}) {
    const std::optional<Index> size = sample_size(per_prototype, prototypes, population.counted());
    if (!size) continue;
    Rows sample = spread_sample(drawn ? Population(*drawn) : population, *size);
    drawn.emplace(sample);
    downweight_outliers(sample, outlier_rule);
    stage->emplace(std::move(sample), prototypes, cached);
  }
  if (counts.projected == 0) return;
  Rows sample = fine_ ? fine_->rows() : spread_sample(population, population.counted());
  if (!fine_) downweight_outliers(sample, outlier_rule);
  projected = std::make_unique<ProjectedStages>(sample, prototypes);
  full.rounding = harmless_rounding(sample, prototypes);
  if (fine_) fine_->rounding = full.rounding;
}

const Stage& Stages::of(Index epoch) const {
  if (epoch < counts.projected) return epoch < counts.coarse ? projected->coarse : projected->fine;
  return epoch < counts.coarse ? coarse() : epoch < counts.early() ? fine() : full;
}

Index Stages::steps_before(Index epoch) const {
  return std::min(epoch, counts.coarse) * of(0).counted() +
         std::clamp<Index>(epoch - counts.coarse, 0, counts.fine) * fine().counted() +
         std::max<Index>(epoch - counts.early(), 0) * full.counted();
}

}  // namespace uncrease::detail
