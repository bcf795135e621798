#include "prototypes/training.hpp"

#include "numeric/checks.hpp"
#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {

double check_samples(const char* name, SampleView X, const Space& space, Workers& workers) {
  check_shape(name, X);
  check_not_empty(name, X);
  if (space.kind == Space::Kind::euclidean) return check_finite(name, X);
  make_geometry(space, workers)->check_points(name, X);
  return 0;
}

ScaledRows training_rows(SampleView X, const char* name, MatrixView start, const Space& space,
                         Workers& workers) {
  double largest = check_samples("X", X, space, workers);
  if (start.rows > 0) {
    largest = std::max(largest, check_samples(name, start, space, workers));
    check_columns(name, start, X.cols);
  }
  return {X, safe_scale(largest)};
}

Matrix starting_rows(const ScaledRows& rows, Index count, std::uint64_t seed) {
  Indices chosen = random_sample(seed, 0, rows.rows(), std::min(count, rows.rows()));
  while (size_of(chosen) < count) chosen.push_back(chosen[chosen.size() - rows.rows()]);
  return rows.take(chosen);
}

Epochs::Epochs(const Training& training, const Vector* history, double scale, Workers& workers)
    : training_(training),
      history_(history != nullptr ? *history : Vector()),
      earlier_(size_of(history_)),
      count_(history != nullptr ? 1 : training.max_iter),
      scale_(scale),
      workers_(workers) {
  check_range("max_iter", training.max_iter, 1);
}

Vector Epochs::run(const std::function<double(Index)>& train,
                   const std::function<double()>& finish) {
  for (Index epoch = 0; epoch < count_; ++epoch) {
    report(epoch, 0, 1);
    const double met = train(epoch);
    const bool last = epoch + 1 == count_;
    history_.push_back((last ? finish() : met) / scale_ / scale_);
    if (training_.callback && training_.callback(earlier_ + epoch, history_.back()) && !last) {
      finish();
      break;
    }
  }
  return history_;
}

Indices Epochs::shuffle(Index epoch, Index rows) const {
  return random_sample(training_.random_seed, 1 + earlier_ + epoch, rows, rows);
}

void Epochs::report(Index epoch, Index row, Index rows) const {
  workers_.report("training",
                  static_cast<double>(epoch * rows + row) / static_cast<double>(count_ * rows));
}

}  // namespace uncrease::detail
