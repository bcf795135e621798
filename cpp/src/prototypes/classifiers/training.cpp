#include "uncrease/classifiers.hpp"

#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/sums.hpp"
#include "prototypes/classifiers/loss.hpp"
#include "prototypes/classifiers/probabilities.hpp"
#include "prototypes/classifiers/start.hpp"
#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/training.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr double kMomentumRate = 0.1;  // 1 - beta1 in Adam's notation
constexpr double kPowerRate = 0.01;    // 1 - beta2 in Adam's notation
constexpr double kRateDrop = 20;       // the first learning rate divided by the last

// Small data gets kMostEpochs, and larger data fewer, until kVisits samples are seen. On a manifold
// a learnt metric also stops after kEpochsPerRow epochs for each row per coordinate. A covariance
// has many noisy coordinates, and with few rows further epochs only memorise their noise.
Index default_epochs(const ClassifierOptions& options, const Rows& rows) {
  constexpr Index kLeastEpochs = 3;
  constexpr Index kMostEpochs = 30;
  constexpr Index kVisits = 200000;
  constexpr Index kEpochsPerRow = 3;
  Index epochs = kVisits / rows.size();
  const bool learns_metric = options.variant == Variant::smng || options.variant == Variant::slng;
  if (learns_metric && options.space.is_manifold()) {
    const Index size =
        geometry_for(options.space, rows.source.cols, rows.workers)->shape.tangent_size;
    epochs = std::min(epochs, kEpochsPerRow * rows.size() / size);
  }
  return std::clamp(epochs, kLeastEpochs, kMostEpochs);
}

// Adam (Kingma and Ba, 2015), with one scale per block of rows instead of one per entry: steps
// then depend neither on the units of the data nor on the choice of coordinates.
class BlockAdam {
 public:
  BlockAdam(Index blocks, Index size) : momentum_(blocks, size), power_(blocks) {}

  // Returns one descent step per block, each of about this length.
  Matrix steps(Matrix gradient, double length) {
    weight_ += kMomentumRate * (1 - weight_);
    power_weight_ += kPowerRate * (1 - power_weight_);
    const Index size = momentum_.cols;
    for (Index b = 0; b < momentum_.rows; ++b) {
      double* g = gradient.row(0) + b * size;
      power_[b] += kPowerRate * (squared_norm(g, size) - power_[b]);
      const double scale = std::sqrt(power_[b] / power_weight_) * weight_;
      const double factor = scale > 0 ? -length / scale : 0;
      for (Index c = 0; c < size; ++c) {
        momentum_(b, c) += kMomentumRate * (g[c] - momentum_(b, c));
        g[c] = factor * momentum_(b, c);
      }
    }
    return gradient;
  }

 private:
  Matrix momentum_;
  Vector power_;
  double weight_ = 0;
  double power_weight_ = 0;
};

class ClassifierLearner final : public Learner {
 public:
  ClassifierLearner(const Rows& rows, const Indices& labels, const ClassifierOptions& options)
      : rows_(rows),
        labels_(labels),
        epochs_(options.training, options.training.max_iter.value_or(default_epochs(options, rows)),
                rows.workers),
        start_(start_classifier(rows, labels, options)),
        model_(start_.model),
        working_(model_, encode_prototypes(model_.prototypes, rows), rows.workers),
        objective_{balancing_weights(labels, model_.n_classes), options.beta, 0},
        rates_{options.lr, options.lr / kRateDrop},
        prototype_stepper_(working_.encoded.rows, working_.omegas.cols),
        omega_stepper_(working_.omega_count(), working_.rank * working_.omegas.cols),
        omega_norm_(options.variant == Variant::stng ? std::sqrt(static_cast<double>(working_.rank))
                                                     : 1) {
    if (options.space.kind == Space::Kind::grassmannian) {
      // Tangent coordinates depend on a subspace's basis. Align all bases with the first one's.
      const MatrixView anchor = row_range(working_.encoded, 0, 1);
      const Geometry& geometry = *working_.geometry;
      working_.encoded = geometry.exps({anchor, geometry.logs({anchor, working_.encoded})});
    }
  }

  Classifier run() {
    model_.loss_history = epochs_.run(*this);
    return std::move(model_);
  }

  double train(Index epoch) override {
    const Indices order = epochs_.order(epoch, rows_);
    const Index n = rows_.size();
    const Index batches = (n + kBatch - 1) / kBatch;
    const Index last_step = epochs_.count() * batches - 1;
    double loss = 0;
    for (Index batch = 0; batch < batches; ++batch) {
      epochs_.report(epoch, batch, batches);
      const Indices chosen(order.begin() + batch * n / batches,
                           order.begin() + (batch + 1) * n / batches);
      const Index step = epoch * batches + batch;
      objective_.gamma = start_.gammas.at(step, last_step);
      Gradient gradient =
          working_.gradient(rows_.take(chosen), take(labels_, chosen).data(), objective_);
      const double rate = rates_.at(step, last_step);
      working_.encoded = working_.geometry->exps(
          {working_.encoded, prototype_stepper_.steps(gradient.prototypes, rate * start_.spread)});
      add_to(working_.omegas, omega_stepper_.steps(std::move(gradient.omegas), rate * omega_norm_));
      normalise_omegas(working_.omegas, working_.variant, working_.rank);
      loss += gradient.loss;
    }
    return loss / static_cast<double>(n);
  }

  double finish() override {
    model_.prototypes = rows_.boundary.decode(working_.encoded);
    model_.omegas = working_.omegas;
    working_.encoded = encode_prototypes(model_.prototypes, rows_);
    objective_.gamma = start_.gammas.last;
    const Index n = rows_.size();
    Vector losses((n + kBatch - 1) / kBatch);
    Matrix nearest(n, model_.n_classes);
    rows_.workers.for_ranges(n, kBatch, [&](Index first, Index last, Index) {
      Vector scratch;
      Matrix slopes;
      const Matrix distances = working_.distances(rows_.read(first, last, scratch));
      losses[first / kBatch] = working_.losses(distances, &labels_[first], objective_, slopes);
      working_.by_class(distances, nearest.row(first));
    });
    model_.sharpness = fit_sharpness(std::move(nearest), labels_, rows_.workers);
    return ordered_sum(losses.data(), size_of(losses)) / static_cast<double>(n);
  }

 private:
  const Rows& rows_;
  const Indices& labels_;
  Epochs epochs_;
  Start start_;
  Classifier& model_;
  WorkingClassifier working_;
  Objective objective_;
  Schedule rates_;
  BlockAdam prototype_stepper_;
  BlockAdam omega_stepper_;
  double omega_norm_;
};

}  // namespace
}  // namespace detail

Classifier classifier_fit(SampleView X, const Indices& labels, const ClassifierOptions& options,
                          const Execution& execution) {
  using namespace detail;
  check_rate("lr", options.lr);
  check_beta(options.beta);
  refuse_weights("X", X);
  Workers workers(execution);
  const Rows rows = training_rows(X, {}, options.space, workers);
  return ClassifierLearner(rows, labels, options).run();
}

}  // namespace uncrease
