#include "uncrease/classifiers.hpp"

#include <cmath>

#include "numeric/checks.hpp"
#include "numeric/small_matrices.hpp"
#include "prototypes/classifier_loss.hpp"
#include "prototypes/neural_gas.hpp"
#include "prototypes/schedule.hpp"
#include "prototypes/training.hpp"

namespace uncrease {
namespace detail {
namespace {

constexpr Index kBatch = 32;
constexpr Index kStartEpochs = 10;
constexpr double kRateDrop = 20;  // from the first step to the last
constexpr std::uint64_t kOmegaStream = std::uint64_t{1} << 62U;

// Adam (Kingma and Ba, 2015), with one scale per block of rows instead of one per entry: steps
// then depend neither on the units of the data nor on the choice of coordinates.
class Stepper {
 public:
  Stepper(Index blocks, Index size) : momentum_(blocks, size), power_(blocks) {}

  // Steps of about this length, one per block, against the gradient.
  Matrix steps(const Matrix& gradient, double length) {
    weight_ += 0.1 * (1 - weight_);
    power_weight_ += 0.01 * (1 - power_weight_);
    Matrix result(momentum_.rows, momentum_.cols);
    for (Index b = 0; b < result.rows; ++b) {
      const double* g = gradient.row(0) + b * result.cols;
      power_[b] += 0.01 * (squared_norm(g, result.cols) - power_[b]);
      const double scale = std::sqrt(power_[b] / power_weight_) * weight_;
      const double factor = scale > 0 ? -length / scale : 0;
      for (Index c = 0; c < result.cols; ++c) {
        momentum_(b, c) += 0.1 * (g[c] - momentum_(b, c));
        result(b, c) = factor * momentum_(b, c);
      }
    }
    return result;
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
  const Index rank = options.rank.value_or(subspace ? 1 : size);
  check_range(subspace ? "subspace_dim" : "latent_dim", rank, 1, subspace ? size - 1 : size);
  const Vector draws = random_normal(options.training.random_seed, kOmegaStream, rank * size);
  const Matrix first = rank == size ? identity(size) : orthonormal_rows({draws.data(), rank, size});
  for (Index i = 0; i < count_omegas(options.variant, prototypes); ++i) append_rows(omegas, first);
  normalise_omegas(omegas, options.variant, rank);
  return omegas;
}

void check_sharpness(double beta) {
  check_positive("beta", beta);
  if (beta > 1e6) refuse("beta=", beta, " must be at most 1e6");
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

// A short batch Neural Gas per class. Returns the root mean squared distance that remains.
double place_prototypes(Classifier& model, const ScaledRows& rows, const Indices& labels,
                        const ClassifierOptions& options, Workers& workers) {
  GasOptions gas;
  gas.n_prototypes = options.n_prototypes_per_class;
  gas.algorithm = Algorithm::batch;
  gas.space = options.space;
  gas.training = {kStartEpochs, options.training.random_seed, {}};
  std::vector<Indices> members(model.n_classes);
  for (Index r = 0; r < rows.rows(); ++r) members[labels[r]].push_back(r);
  double squares = 0;
  for (Index label = 0; label < model.n_classes; ++label) {
    if (members[label].empty()) refuse("no sample has the label ", label);
    const GasModel fitted = train_gas(nullptr, rows.take(members[label]), gas, workers);
    append_rows(model.prototypes, fitted.prototypes);
    squares += fitted.loss_history.back() * static_cast<double>(members[label].size());
  }
  return std::sqrt(squares / static_cast<double>(rows.rows()));
}

// Each class counts as much as any other. Else a large class pushes a small one's prototypes away.
Vector balancing_weights(const Indices& labels, Index classes) {
  Vector weights(classes);
  for (const Index label : labels) ++weights[label];
  for (double& weight : weights) {
    weight =
        static_cast<double>(labels.size()) / (static_cast<double>(classes) * std::max(weight, 1.0));
  }
  return weights;
}

// The mean gradient over all rows, in the batches of training.
Gradient mean_gradient(const WorkingClassifier& working, const ScaledRows& rows,
                       const Indices& labels, double beta, double gamma) {
  Gradient total{0, Matrix(working.frames.rows, working.omegas.cols),
                 Matrix(working.omegas.rows, working.omegas.cols)};
  const Vector weights = balancing_weights(labels, working.classes);
  Vector scratch;
  for (Index first = 0; first < rows.rows(); first += kBatch) {
    const Matrix samples = working.geometry->frames_of(
        rows.read(first, std::min(first + kBatch, rows.rows()), scratch));
    const Gradient part = working.gradient(samples, &labels[first], weights, beta, gamma);
    total.loss += part.loss;
    add_to(total.prototypes.values, part.prototypes.values);
    add_to(total.omegas.values, part.omegas.values);
  }
  const auto n = static_cast<double>(rows.rows());
  total.loss /= n;
  unscale(total.prototypes.values, n);
  unscale(total.omegas.values, n);
  return total;
}

}  // namespace
}  // namespace detail

Classifier classifier_fit(SampleView X, const Indices& labels, const ClassifierOptions& options,
                          const Execution& execution) {
  using namespace detail;
  const Index per_class = options.n_prototypes_per_class;
  check_range("n_prototypes_per_class", per_class, 1);
  check_rate("lr", options.lr);
  check_sharpness(options.beta);
  const Schedule rates{options.lr, options.lr / kRateDrop};
  const Schedule gammas =
      widths("gamma_init", options.gamma_init, static_cast<double>(per_class) / 2, "gamma_final",
             options.gamma_final);
  Workers workers(execution);
  const Index size = make_geometry(options.space, workers)->shape.tangent_size;
  const ScaledRows rows = training_rows(X, "init", {}, options.space, workers);
  Epochs epochs(options.training, nullptr, 1, workers);
  Classifier model{options.space, options.variant, check_labels(labels, X.rows), Matrix(0, X.cols)};
  model.omegas = starting_omegas(options, model.n_classes * per_class, size);
  const double spread = place_prototypes(model, rows, labels, options, workers);

  WorkingClassifier working(model, workers);
  const Geometry& geometry = *working.geometry;
  if (options.space.kind == Space::Kind::grassmannian) {
    // Coordinates depend on a subspace's basis. Reaching each from the first aligns the bases.
    const MatrixView anchor = row_range(working.frames, 0, 1);
    working.frames = geometry.exps({anchor, geometry.logs({anchor, working.frames})});
  }
  Stepper prototype_stepper(working.frames.rows, size);
  Stepper omega_stepper(working.omega_count(), working.rank * size);
  const double omega_norm =
      options.variant == Variant::stng ? std::sqrt(static_cast<double>(working.rank)) : 1;
  const Vector weights = balancing_weights(labels, model.n_classes);
  const Index batches = (X.rows + kBatch - 1) / kBatch;
  const Index last_step = epochs.count() * batches - 1;

  const auto train = [&](Index epoch) {
    const Indices order = epochs.shuffle(epoch, X.rows);
    double loss = 0;
    for (Index batch = 0; batch < batches; ++batch) {
      epochs.report(epoch, batch, batches);
      const Indices chosen(order.begin() + batch * X.rows / batches,
                           order.begin() + (batch + 1) * X.rows / batches);
      const Index step = epoch * batches + batch;
      const Gradient gradient =
          working.gradient(geometry.frames_of(rows.take(chosen)), take(labels, chosen).data(),
                           weights, options.beta, gammas.at(step, last_step));
      const double rate = rates.at(step, last_step);
      working.frames = geometry.exps(
          {working.frames, prototype_stepper.steps(gradient.prototypes, rate * spread)});
      add_to(working.omegas.values, omega_stepper.steps(gradient.omegas, rate * omega_norm).values);
      normalise_omegas(working.omegas, options.variant, working.rank);
      loss += gradient.loss;
    }
    return loss / static_cast<double>(X.rows);
  };
  const auto finish = [&] {
    model.prototypes = geometry.points_of(working.frames);
    model.omegas = working.omegas;
    return mean_gradient({model, workers}, rows, labels, options.beta, gammas.last).loss;
  };
  model.loss_history = epochs.run(train, finish);
  return model;
}

Matrix classifier_scores(const Classifier& model, SampleView X, const Execution& execution) {
  using namespace detail;
  Workers workers(execution);
  const WorkingClassifier working(model, workers);
  check_samples("X", X, model.space, workers);
  Matrix scores(X.rows, model.n_classes);
  workers.for_ranges(X.rows, kBatch, [&](Index first, Index last, Index) {
    Vector scratch;
    const Matrix squares =
        working.distances(working.geometry->frames_of(ScaledRows{X}.read(first, last, scratch)));
    Vector nearest(model.n_classes);
    Vector lowest(2);
    for (Index r = 0; r < squares.rows; ++r) {
      for (Index c = 0; c < model.n_classes; ++c) {
        const double* own = squares.row(r) + c * working.per_class();
        nearest[c] = *std::min_element(own, own + working.per_class());
      }
      std::partial_sort_copy(nearest.begin(), nearest.end(), lowest.begin(), lowest.end());
      for (Index c = 0; c < model.n_classes; ++c) {
        const double rival = lowest[nearest[c] == lowest[0] ? 1 : 0];
        const double total = rival + nearest[c];
        scores(first + r, c) = total > 0 ? (rival - nearest[c]) / total : 0;
      }
    }
  });
  return scores;
}

Matrix classifier_relevances(const Classifier& model, const Execution& execution) {
  using namespace detail;
  Workers workers(execution);
  const WorkingClassifier working(model, workers);
  Matrix relevances(0, working.omegas.cols);
  for (Index k = 0; k < working.omega_count(); ++k) {
    const Matrix kept = product(transposed(working.omega(k)), working.omega(k), workers);
    append_rows(relevances,
                model.variant == Variant::stng ? minus(identity(kept.rows), kept) : kept);
  }
  return relevances;
}

Gradient classifier_gradient(const Classifier& model, SampleView X, const Indices& labels,
                             double beta, double gamma, const Execution& execution) {
  using namespace detail;
  check_sharpness(beta);
  check_positive("gamma", gamma);
  Workers workers(execution);
  const WorkingClassifier working(model, workers);
  check_samples("X", X, model.space, workers);
  check_range("len(labels)", size_of(labels), X.rows, X.rows);
  check_indices("labels", labels, model.n_classes);
  return mean_gradient(working, {X}, labels, beta, gamma);
}

}  // namespace uncrease
