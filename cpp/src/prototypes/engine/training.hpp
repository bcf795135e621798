// The frame around every model's training: its rows, its start, its epochs and their order.
#pragma once

#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"
#include "prototypes/engine/population.hpp"
#include "uncrease/prototypes.hpp"

namespace uncrease::detail {

/// Checks X, and the starting prototypes if there are any, and scales X to suit both.
Rows training_rows(SampleView X, MatrixView start, const Space& space, Workers& workers,
                   bool resumed = false);

/// Distinct seeded rows, which repeat only if there are too few. Means fill their gaps.
Matrix random_start(const Population& population, Index count, std::uint64_t seed);

/// A model in training. Losses are in the user's units.
class Learner {
 public:
  Learner() = default;
  virtual ~Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  Learner(Learner&&) = delete;
  Learner& operator=(Learner&&) = delete;

  /// Runs an epoch, and returns the loss that it met on its way.
  virtual double train(Index epoch) = 0;
  /// Ends the training, and returns the loss of the final model.
  virtual double finish() = 0;
};

/// Runs the epochs of one call, numbered on from those in the history.
class Epochs {
 public:
  /// A call that resumes from a `history` makes one epoch, and a fresh one training.max_iter.
  /// Borrows `training`: a copy of its callback might need a lock of the caller's.
  Epochs(const Training& training, const Vector* history, Workers& workers);

  [[nodiscard]] bool resumes() const { return earlier_ > 0; }
  [[nodiscard]] Index count() const { return count_; }

  /// The losses, in which the final model's stands for the last scheduled epoch.
  Vector run(Learner& learner);
  void report(Index epoch, Index row, Index rows) const;

  /// A shuffle of as many visits as there are rows with weight, shared out by weight.
  [[nodiscard]] Indices order(Index epoch, const Rows& rows) const;

  /// Calls visit(step, frame) in the epoch's order, and averages the keys that it returns.
  template <class Visit>
  double online(Index epoch, const Rows& rows, const Visit& visit) const {
    const Indices visits = order(epoch, rows);
    const Index n = size_of(visits);
    Vector losses(n);
    Vector scratch;
    for (Index i = 0; i < n; ++i) {
      if (i % 16 == 0) report(epoch, i, n);
      if (i + 2 < n) rows.prefetch_row(visits[i + 2]);
      losses[i] = visit(epoch * n + i, rows.read(visits[i], visits[i] + 1, scratch).data);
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
