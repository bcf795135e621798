// The training loop of Neural Gas and both maps, which have a fixed number of prototypes.
#pragma once

#include "prototypes/engine/momentum.hpp"
#include "prototypes/engine/schedule.hpp"
#include "prototypes/engine/training.hpp"

namespace uncrease::detail {

struct Plan {
  Coupling coupling;  ///< its width is taken from `widths`
  Schedule widths;
  Schedule rates;
  Algorithm algorithm;
  EpochCounts counts;
  /// The number of initial epochs that use Kohonen's rule. The width decays entirely within them.
  Index ordering = 0;

  /// The plan of one more epoch at the final values.
  [[nodiscard]] Plan ended() const {
    return {coupling, widths.ended(), rates.ended(), algorithm, {}};
  }
  /// The coupling of a batch epoch.
  [[nodiscard]] Coupling at(Index epoch) const;
};

struct Outcome {
  Matrix prototypes;
  Indices labels;
  Vector masses;    ///< including those of earlier rows
  Matrix observed;  ///< `masses` per column, if any rows had missing values
  IndexMatrix links;
  double mean_rdist = 0;  ///< the loss before it is converted to the data's units
};

/// Borrows the rows and the training settings, which must outlive it.
class CoupledLearner : public Learner {
 public:
  CoupledLearner(const Population& population, Matrix prototypes, const Plan& schedule,
                 const Training& training, const Vector& history = {},
                 const OutlierRule& outlier_rule = {});

  void add_earlier_masses(const Vector& masses, const Matrix& observed);
  double train(Index epoch) override;
  double finish() override;

  const Rows& rows;  ///< the rows in memory
  const Plan plan;
  Epochs epochs;
  EpochState state;
  const Stages stages;
  Outcome outcome;  ///< set by finish()

 protected:
  /// Brings the prototypes from the leading axes back to all columns, unless they are there.
  void lift();

 private:
  void tune(double width, double rate);
  double train_batch(Index epoch);
  double train_online(Index epoch);

  bool is_projected_ = false;
  Momentum momentum_;
  Strides strides_;
  std::unique_ptr<Rule> rule_;  // of the current stride
};

}  // namespace uncrease::detail
