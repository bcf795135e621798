// The gradient over all rows at once, which the tests compare with finite differences.
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/sums.hpp"
#include "prototypes/classifiers/loss.hpp"
#include "prototypes/engine/assignment.hpp"

namespace uncrease {

using namespace detail;

Gradient classifier_gradient(const Classifier& model, SampleView X, const Indices& labels,
                             double beta, double gamma, const Execution& execution) {
  check_beta(beta);
  check_positive("gamma", gamma);
  Workers workers(execution);
  refuse_weights("X", X);
  const Query query(model.prototypes, X, model.space, workers);
  const WorkingClassifier working(model, query.encoded, workers);
  check_range("len(labels)", size_of(labels), X.rows, X.rows);
  check_indices("labels", labels, model.n_classes);
  const Objective objective{balancing_weights(labels, model.n_classes), beta, gamma};
  Gradient total{0, Matrix(working.encoded.rows, working.omegas.cols),
                 Matrix(working.omegas.rows, working.omegas.cols)};
  Vector scratch;
  for (Index first = 0; first < X.rows; first += kBatch) {
    const MatrixView samples = query.rows.read(first, std::min(first + kBatch, X.rows), scratch);
    const Gradient part = working.gradient(samples, &labels[first], objective);
    total.loss += part.loss;
    add_to(total.prototypes, part.prototypes);
    add_to(total.omegas, part.omegas);
  }
  const auto n = static_cast<double>(X.rows);
  total.loss /= n;
  unscale(total.prototypes.values, n / query.rows.boundary.scale);
  unscale(total.omegas.values, n);
  return total;
}

}  // namespace uncrease
