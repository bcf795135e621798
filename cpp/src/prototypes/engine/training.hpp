// What the training of all models shares: validation, random initialisation and the epoch loop.
#pragma once

#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"
#include "prototypes/engine/population.hpp"
#include "uncrease/prototypes.hpp"

namespace uncrease::detail {

/// Validates X and any starting prototypes, and picks a scale that suits both.
Rows training_rows(SampleView X, MatrixView start, const Space& space, Workers& workers,
                   bool resumed = false);

/// Refuses options that ask for another space than the model's. The default asks for none.
void check_same_space(const PrototypeModel& model, const Space& asked);

/// Samples rows, with repeats only if there are too few. Column means fill missing values.
Matrix random_start(const Population& population, Index count, std::uint64_t seed);

/// A model in training. Losses are in the data's units.
class Learner {
 public:
  Learner() = default;
  virtual ~Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  Learner(Learner&&) = delete;
  Learner& operator=(Learner&&) = delete;

  /// Runs one epoch, and returns the mean loss measured during it.
  virtual double train(Index epoch) = 0;
  /// Ends the training, and returns the loss of the final model.
  virtual double finish() = 0;
};

/// Runs the epochs of one call. Their numbering continues from the loss history.
class Epochs {
 public:
  /// It borrows `training`, because copying the callback might need a lock of the caller's, such as
  /// the GIL. `history` holds the losses of earlier calls.
  Epochs(const Training& training, Index count, Workers& workers, Vector history = {});

  [[nodiscard]] bool resumes() const { return earlier_ > 0; }
  [[nodiscard]] Index count() const { return count_; }

  /// Returns the loss history. The last scheduled epoch records the loss of the final model.
  Vector run(Learner& learner);
  void report(Index epoch, Index row, Index rows) const;

  /// Returns a random visiting order. Rows of nonzero weight are resampled by weight.
  [[nodiscard]] Indices order(Index epoch, const Rows& rows) const;

  /// Calls visit(position, encoded row) in the epoch's order, and averages the returned losses.
  template <class Visit>
  double online(Index epoch, const Rows& rows, const Visit& visit) const {
    const Indices visits = order(epoch, rows);
    const Index n = size_of(visits);
    Vector losses(n);
    Vector scratch;
    for (Index i = 0; i < n; ++i) {
      if (i % 16 == 0) report(epoch, i, n);
      if (i + 2 < n) rows.prefetch_row(visits[i + 2]);
      losses[i] = visit(i, rows.read(visits[i], visits[i] + 1, scratch).data);
    }
    return rows.boundary.loss(blocked_mean(losses));
  }

 private:
  const Training& training_;
  Vector history_;
  Index earlier_;
  Index count_;
  Workers& workers_;
};

}  // namespace uncrease::detail
