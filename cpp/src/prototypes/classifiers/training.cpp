#include "uncrease/classifiers.hpp"

#include <cmath>

#include "numeric/checks.hpp"
#include "numeric/portable.hpp"
#include "numeric/small_matrices.hpp"
#include "prototypes/classifiers/loss.hpp"
#include "prototypes/classifiers/probabilities.hpp"
#include "prototypes/engine/assignment.hpp"
#include "prototypes/gases/neural_gas.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kStartEpochs = 10;
constexpr double kRateDrop = 20;  // from the first step to the last
constexpr std::uint64_t kOmegaStream = std::uint64_t{1} << 62U;

// Adam (Kingma and Ba, 2015), with one scale per block of rows instead of one per entry: steps
// then depend neither on the units of the data nor on the choice of coordinates.
class Stepper {
 public:
  Stepper(Index blocks, Index size) : momentum_(blocks, size), power_(blocks) {}

  // Steps of about this length, one per block, against the gradient.
  Matrix steps(Matrix gradient, double length) {
    weight_ += 0.1 * (1 - weight_);
    power_weight_ += 0.01 * (1 - power_weight_);
    const Index size = momentum_.cols;
    for (Index b = 0; b < momentum_.rows; ++b) {
      double* g = gradient.row(0) + b * size;
      power_[b] += 0.01 * (squared_norm(g, size) - power_[b]);
      const double scale = std::sqrt(power_[b] / power_weight_) * weight_;
      const double factor = scale > 0 ? -length / scale : 0;
      for (Index c = 0; c < size; ++c) {
        momentum_(b, c) += 0.1 * (g[c] - momentum_(b, c));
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

// The loss ignores a common factor of the Omegas, so each keeps norm 1; stng's stay orthonormal.
void normalise_omegas(Matrix& omegas, Variant variant, Index rank) {
  for (Index first = 0; first < omegas.rows; first += rank) {
    double* omega = omegas.row(first);
    if (variant == Variant::stng) {
      const Matrix basis = orthonormal_rows(row_range(omegas, first, first + rank));
      std::copy(basis.values.begin(), basis.values.end(), omega);
    } else {
      const double norm = std::sqrt(squared_norm(omega, rank * omegas.cols));
      for (Index i = 0; i < rank * omegas.cols; ++i) omega[i] /= norm;
    }
  }
}

Matrix starting_omegas(const ClassifierOptions& options, Index prototypes, Index size) {
  Matrix omegas(0, size);
  if (options.variant == Variant::srng) return omegas;
  const bool subspace = options.variant == Variant::stng;
  if (subspace && size == 1)
    refuse("with n_features=1, no coordinate is left beside a subspace to measure by");
  const Index rank = options.rank.value_or(subspace ? 1 : size);
  check_range(subspace ? "subspace_dim" : "latent_dim", rank, 1, subspace ? size - 1 : size);
  const Vector draws = random_normal(options.training.random_seed, kOmegaStream, rank * size);
  const Matrix first = rank == size ? identity(size) : orthonormal_rows({draws.data(), rank, size});
  for (Index i = 0; i < count_omegas(options.variant, prototypes); ++i) append_rows(omegas, first);
  normalise_omegas(omegas, options.variant, rank);
  return omegas;
}

// Returns the number of classes.
Index check_labels(const Indices& labels, Index rows) {
  if (size_of(labels) != rows)
    refuse("X has ", rows, " samples, but there are ", labels.size(), " labels");
  check_indices("labels", labels, rows);
  const Index classes = *std::max_element(labels.begin(), labels.end()) + 1;
  if (classes < 2) refuse("the labels hold only one class, and a classifier needs at least two");
  return classes;
}

Indices prototype_counts(const ClassifierOptions& options, Index classes) {
  Indices counts =
      options.counts_by_class.value_or(Indices(classes, options.n_prototypes_per_class));
  if (size_of(counts) != classes) {
    refuse("n_prototypes_per_class has ", counts.size(), " entries for ", classes, " classes");
  }
  for (const Index count : counts) check_range("n_prototypes_per_class", count, 1);
  return counts;
}

// A short batch Neural Gas per class. Returns the root mean squared distance that remains.
double place_prototypes(Classifier& model, const Rows& rows, const Indices& labels,
                        const Indices& counts, std::uint64_t seed) {
  GasOptions options;
  options.algorithm = Algorithm::batch;
  options.training = {kStartEpochs, seed, {}};
  std::vector<Indices> members(model.n_classes);
  for (Index r = 0; r < rows.size(); ++r) members[labels[r]].push_back(r);
  double squares = 0;
  Indices& owners = model.prototype_labels.emplace();
  for (Index label = 0; label < model.n_classes; ++label) {
    if (members[label].empty()) refuse("no sample has the label ", label);
    const Rows own = rows.subset(members[label]);
    options.n_prototypes = counts[label];
    const auto gas = gas_learner(own, options);
    gas->epochs.run(*gas);
    append_rows(model.prototypes, gas->outcome.prototypes);
    owners.resize(model.prototypes.rows, label);
    squares += gas->outcome.mean_key * static_cast<double>(own.size());
  }
  return std::sqrt(squares / static_cast<double>(rows.size()));
}

// The model before training, and what its steps are measured by.
struct Start {
  Classifier model;
  Schedule gammas;
  double spread = 0;
};

Start start_classifier(const Rows& rows, const Indices& labels, const ClassifierOptions& options) {
  const Index size =
      geometry_for(options.space, rows.source.cols, rows.workers)->shape.tangent_size;
  const Index classes = check_labels(labels, rows.size());
  const Indices counts = prototype_counts(options, classes);
  const auto most = static_cast<double>(*std::max_element(counts.begin(), counts.end()));
  Start start{
      {options.space, options.variant, classes, Matrix(0, rows.source.cols)},
      widths("gamma_init", options.gamma_init, most / 2, "gamma_final", options.gamma_final)};
  start.model.omegas =
      starting_omegas(options, std::accumulate(counts.begin(), counts.end(), Index{0}), size);
  start.spread = place_prototypes(start.model, rows, labels, counts, options.training.random_seed);
  return start;
}

class ClassifierLearner final : public Learner {
 public:
  ClassifierLearner(const Rows& rows, const Indices& labels, const ClassifierOptions& options)
      : rows_(rows),
        labels_(labels),
        epochs_(options.training, nullptr, rows.workers),
        start_(start_classifier(rows, labels, options)),
        model_(start_.model),
        working_(model_, frames_for(model_.prototypes, rows), rows.workers),
        objective_{balancing_weights(labels, model_.n_classes), options.beta, 0},
        rates_{options.lr, options.lr / kRateDrop},
        prototype_stepper_(working_.frames.rows, working_.omegas.cols),
        omega_stepper_(working_.omega_count(), working_.rank * working_.omegas.cols),
        omega_norm_(options.variant == Variant::stng ? std::sqrt(static_cast<double>(working_.rank))
                                                     : 1) {
    if (options.space.kind == Space::Kind::grassmannian) {
      // Coordinates depend on a subspace's basis. Reaching each from the first aligns the bases.
      const MatrixView anchor = row_range(working_.frames, 0, 1);
      const Geometry& geometry = *working_.geometry;
      working_.frames = geometry.exps({anchor, geometry.logs({anchor, working_.frames})});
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
      working_.frames = working_.geometry->exps(
          {working_.frames, prototype_stepper_.steps(gradient.prototypes, rate * start_.spread)});
      add_to(working_.omegas, omega_stepper_.steps(std::move(gradient.omegas), rate * omega_norm_));
      normalise_omegas(working_.omegas, working_.variant, working_.rank);
      loss += gradient.loss;
    }
    return loss / static_cast<double>(n);
  }

  double finish() override {
    model_.prototypes = rows_.boundary.points_of(working_.frames);
    model_.omegas = working_.omegas;
    working_.frames = frames_for(model_.prototypes, rows_);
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
  Stepper prototype_stepper_;
  Stepper omega_stepper_;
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
