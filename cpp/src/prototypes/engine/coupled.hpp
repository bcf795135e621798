// The training of every model with a fixed set of coupled prototypes: the gas and both maps.
#pragma once

#include "prototypes/engine/epoch.hpp"
#include "prototypes/engine/schedule.hpp"
#include "prototypes/engine/training.hpp"

namespace uncrease::detail {

struct Plan {
  Coupling coupling;  ///< whose width follows `widths`
  Schedule widths;
  Schedule rates;
  Algorithm algorithm;
  /// The first epochs, with Kohonen's winner, which take the whole fall of the width.
  Index ordering = 0;

  [[nodiscard]] Plan ended() const { return {coupling, widths.ended(), rates.ended(), algorithm}; }
  /// The coupling of a batch epoch.
  [[nodiscard]] Coupling at(Index epoch, Index epochs) const;
};

struct Outcome {
  Matrix prototypes;
  Indices labels;
  Vector masses;    ///< those of earlier rows included
  Matrix observed;  ///< the same by column, if any rows had gaps
  IndexMatrix links;
  double mean_rdist = 0;  ///< the loss in working units
};

/// Borrows the rows.
class CoupledLearner : public Learner {
 public:
  CoupledLearner(Population samples, Matrix encoded, const Plan& schedule, Epochs own_epochs);

  void count_earlier(const Vector& masses, const Matrix& observed);
  double train(Index epoch) override;
  double finish() override;

  const Population population;
  const Rows& rows;  ///< those at hand
  const Plan plan;
  Epochs epochs;
  EpochState state;
  const WinnerSearch search;
  Outcome outcome;  ///< once finished

 private:
  void tune(double width, double rate);
  double train_online(Index epoch);

  Strides strides_;
  std::unique_ptr<Rule> rule_;  // of the current stride
};

}  // namespace uncrease::detail
