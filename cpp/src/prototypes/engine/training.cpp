#include "prototypes/engine/training.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/random.hpp"
#include "prototypes/engine/assignment.hpp"
#include "spaces/columns.hpp"

namespace uncrease::detail {
namespace {

// The first of the random streams that draw rows by weight.
constexpr std::uint64_t kDrawStreams = std::uint64_t{1} << 61U;

// Draws rows by systematic resampling, and returns them in ascending order. With equal weights each
// row is drawn once. Shuffling first prevents aliasing with the order of the data.
Indices draw_by_weight(const Rows& rows, std::uint64_t seed, std::uint64_t stream) {
  Indices counted = rows.counted();
  const Index n = size_of(counted);
  counted = take(counted, random_sample(seed, stream, n, n));
  const double offset = random_uniform(seed, stream + 1, 1)[0];
  Vector ends(n);
  for (Index i = 0; i < n; ++i) ends[i] = (i > 0 ? ends[i - 1] : 0) + rows.weight(counted[i]);
  const double spacing = ends.back() / static_cast<double>(n);
  Indices drawn(n);
  for (Index i = 0, at = 0; i < n; ++i) {
    while (at + 1 < n && ends[at] <= (static_cast<double>(i) + offset) * spacing) ++at;
    drawn[i] = counted[at];
  }
  std::sort(drawn.begin(), drawn.end());
  return drawn;
}

}  // namespace

void check_same_space(const PrototypeModel& model, const Space& asked) {
  const auto parts = [](const Space& own) {
    return std::tie(own.kind, own.n, own.k, own.divisors, own.ignore_missing);
  };
  if (parts(asked) != parts(Space()) && parts(asked) != parts(model.space))
    refuse("the options' space is not that of the model; leave it at its default");
}

Rows training_rows(SampleView X, MatrixView start, const Space& space, Workers& workers,
                   bool resumed) {
  check_not_empty("X", X);
  Rows rows("X", X, space, workers);
  rows.check_some_weight();
  if (!resumed) check_columns_observed(rows);
  if (resumed || start.rows > 0) {
    const Rows own = prototype_rows(resumed ? "prototypes" : "init", start, space, workers, X.cols);
    rows.choose_scale(std::max(rows.largest, own.largest));
  }
  return rows;
}

Matrix random_start(const Population& population, Index count, std::uint64_t seed) {
  const Index n = population.counted();
  const Rows rows = population.draw(random_sample(seed, 0, n, std::min(count, n)));
  Indices chosen(count);
  for (Index k = 0; k < count; ++k) chosen[k] = k % rows.size();
  Matrix encoded = rows.take(chosen);
  if (rows.has_missing()) {
    const Vector means = population.means();
    for (Index k = 0; k < count; ++k) {
      double* point = encoded.row(k);
      for (Index f = 0; f < encoded.cols; ++f)
        point[f] = std::isnan(point[f]) ? means[f] : point[f];
      rows.metric().encode_row(point, encoded.cols, point);
    }
  }
  for (double& value : encoded.values) value += 0.0;
  return encoded;
}

Epochs::Epochs(const Training& training, Index count, Workers& workers, Vector history)
    : training_(training),
      history_(std::move(history)),
      earlier_(size_of(history_)),
      count_(count),
      workers_(workers) {
  check_range("max_iter", training_.max_iter.value_or(count), 1);
}

Vector Epochs::run(Learner& learner) {
  for (Index epoch = 0; epoch < count_; ++epoch) {
    report(epoch, 0, 1);
    const double running_loss = learner.train(epoch);
    const bool last = epoch + 1 == count_;
    history_.push_back(last ? learner.finish() : running_loss);
    if (training_.callback && training_.callback(earlier_ + epoch, history_.back()) && !last) {
      learner.finish();
      break;
    }
  }
  return history_;
}

Indices Epochs::order(Index epoch, const Rows& rows) const {
  const std::uint64_t seed = training_.random_seed;
  const std::uint64_t stream = 1 + earlier_ + epoch;
  if (!rows.source.is_weighted) return random_sample(seed, stream, rows.size(), rows.size());
  const Indices drawn = draw_by_weight(rows, seed, kDrawStreams + 2 * stream);
  return take(drawn, random_sample(seed, stream, size_of(drawn), size_of(drawn)));
}

void Epochs::report(Index epoch, Index row, Index rows) const {
  workers_.report("training",
                  static_cast<double>(epoch * rows + row) / static_cast<double>(count_ * rows));
}

}  // namespace uncrease::detail
