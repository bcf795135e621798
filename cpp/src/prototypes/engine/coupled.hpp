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

  [[nodiscard]] Plan ended() const { return {coupling, widths.ended(), rates.ended(), algorithm}; }
};

struct Outcome {
  Matrix prototypes;
  Indices labels;
  Vector masses;  ///< those of earlier rows included
  IndexMatrix links;
  double mean_key = 0;  ///< the loss in working units
};

/// Borrows the rows.
class CoupledLearner : public Learner {
 public:
  CoupledLearner(const Rows& samples, Matrix frames, const Plan& schedule, Epochs own_epochs);

  void count_earlier(const Vector& masses);
  double train(Index epoch) override;
  double finish() override;

  const Rows& rows;
  const Plan plan;
  Epochs epochs;
  EpochState state;
  Vector hits;      ///< of the last epoch
  Outcome outcome;  ///< once finished

 private:
  void tune(double width, double rate);
  double train_online(Index epoch);

  WinnerSearch search_;
  Strides strides_;
  std::unique_ptr<Rule> rule_;  // of the current stride
};

}  // namespace uncrease::detail
