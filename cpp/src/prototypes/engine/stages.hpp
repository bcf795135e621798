// The stages of a fit: how many epochs it runs, on which rows, and how precisely.
//
// While the neighbourhood is wide, each prototype averages the rows of many others, so a small
// sample orders the model as well as all rows do. Unless the user sets max_iter, a fit of more than
// a few rows therefore trains on a coarse sample, then on a finer one that contains it, and only
// then on all rows. The samples depend on the data alone.
//
// Wide rows take two more shortcuts. The first epochs see only their leading axes, and the epochs
// find best-matching units from rounded rows, where a test shows that this does no harm.
#pragma once

#include <memory>

#include "prototypes/engine/axes.hpp"
#include "uncrease/prototypes.hpp"

namespace uncrease::detail {

/// By default, data of up to kSmallRows rows gets kMostEpochs, which take about a tenth of a
/// second.
inline constexpr Index kMostEpochs = 100;
inline constexpr Index kSmallRows = 2000;

/// The number of epochs in each stage.
struct EpochCounts {
  Index coarse = 0;
  Index fine = 0;
  Index full = 1;
  Index projected = 0;  ///< how many of the early epochs run on the leading axes

  [[nodiscard]] Index early() const { return coarse + fine; }
  [[nodiscard]] Index total() const { return early() + full; }
};

/// With these counts and Momentum, the quantization error of a batch map is within 1% of that
/// after 100 epochs on all rows.
inline constexpr EpochCounts kUsualEpochs{12, 10, 2};

/// Returns `usual`, unless max_iter is given or the data is small.
EpochCounts count_epochs(const Training& training, Index rows, EpochCounts usual);

/// Whether a fit may run its early epochs on the leading axes of a sample.
bool can_project(const Population& population, const Training& training);

/// The rows of some epochs: a sample, or all of them. Copies share the rows and their cache.
class Stage {
 public:
  /// `cached` says whether the rows will be searched often enough to be worth a cache.
  Stage(const Population& all, Index prototypes, bool cached);
  Stage(Rows sample, Index prototypes, bool cached);

  /// A remote fit leaves `labels` untouched.
  Statistics gather_statistics(const EpochState& state, Indices* labels = nullptr) const {
    return population_.gather_statistics(state, search_, labels);
  }
  /// The same rows, for one search that is not worth a cache.
  [[nodiscard]] Stage uncached(Index prototypes) const { return {population_, prototypes, false}; }
  /// A state for training on this stage.
  [[nodiscard]] EpochState state_of(Matrix encoded, const Coupling& coupling) const;
  /// The rows in memory.
  [[nodiscard]] const Rows& rows() const { return population_.rows(); }
  [[nodiscard]] Index counted() const { return population_.counted(); }

  Rounding rounding;

 private:
  std::shared_ptr<const Rows> sample_;
  Population population_;
  WinnerSearch search_;
};

/// The coarse and the fine stage on the leading axes.
struct ProjectedStages : Projection {
  ProjectedStages(const Rows& sample, Index prototypes);

  Stage fine;
  Stage coarse;
};

struct Stages {
  /// A stage uses all rows if its sample would be most of them, or if their weights differ widely.
  /// The samples are drawn from the rows as they are given, and then outliers are down-weighted.
  Stages(const Population& population, Index prototypes, EpochCounts epochs, bool cached,
         const OutlierRule& outlier_rule);

  [[nodiscard]] const Stage& of(Index epoch) const;
  [[nodiscard]] const Stage& coarse() const { return coarse_ ? *coarse_ : full; }
  [[nodiscard]] const Stage& fine() const { return fine_ ? *fine_ : full; }
  /// The number of rows that online training visits before this epoch.
  [[nodiscard]] Index steps_before(Index epoch) const;

  EpochCounts counts;
  Stage full;
  std::unique_ptr<const ProjectedStages> projected;

 private:
  std::optional<Stage> coarse_;
  std::optional<Stage> fine_;
};

}  // namespace uncrease::detail
