// The frame around every model's training: input checks, starting rows, epochs and shuffles.
#pragma once

#include <functional>

#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "numeric/workers.hpp"
#include "uncrease/numeric.hpp"
#include "uncrease/prototypes.hpp"

namespace uncrease::detail {

/// Checks rows or prototypes as points of the space, and returns their largest magnitude, or 0 on
/// a manifold, where nothing is scaled.
double check_samples(const char* name, SampleView X, const Space& space, Workers& workers);

/// Checks X, and the starting prototypes if there are any, and scales X to suit both.
ScaledRows training_rows(SampleView X, const char* name, MatrixView start, const Space& space,
                         Workers& workers);

/// Distinct seeded rows, which repeat only if there are too few.
Matrix starting_rows(const ScaledRows& rows, Index count, std::uint64_t seed);

/// Runs the epochs of one call, numbered on from those in the history.
class Epochs {
 public:
  /// A call that resumes from a `history` makes one epoch, and a fresh one training.max_iter.
  Epochs(const Training& training, const Vector* history, double scale, Workers& workers);

  [[nodiscard]] Index count() const { return count_; }

  /// train(epoch) returns the loss that it met on its way. finish() ends the training, and
  /// returns the loss of the final model, which stands for the last scheduled epoch.
  Vector run(const std::function<double(Index)>& train, const std::function<double()>& finish);

  /// The order of the rows in an epoch.
  [[nodiscard]] Indices shuffle(Index epoch, Index rows) const;
  void report(Index epoch, Index row, Index rows) const;

  /// Calls visit(step, row) in a seeded shuffle, and returns the mean of what it returns.
  template <class Visit>
  double online(Index epoch, const ScaledRows& rows, const Visit& visit) const {
    const Index n = rows.rows();
    const Indices order = shuffle(epoch, n);
    Vector losses(n);
    Vector scratch;
    for (Index i = 0; i < n; ++i) {
      if (i % 16 == 0) report(epoch, i, n);
      if (i + 2 < n) rows.announce(order[i + 2]);
      losses[i] = visit(epoch * n + i, rows.read(order[i], order[i] + 1, scratch));
    }
    return blocked_mean(losses);
  }

 private:
  const Training& training_;
  Vector history_;
  Index earlier_;
  Index count_;
  double scale_;
  Workers& workers_;
};

}  // namespace uncrease::detail
