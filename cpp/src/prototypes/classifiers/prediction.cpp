// The scores, probabilities and relevance matrices of a fitted classifier.
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "prototypes/classifiers/loss.hpp"
#include "prototypes/classifiers/probabilities.hpp"
#include "prototypes/engine/assignment.hpp"

namespace uncrease {
namespace detail {
namespace {

Matrix class_distances(const Classifier& model, SampleView X, const Execution& execution) {
  Workers workers(execution);
  refuse_weights("X", X);
  const Query query(model.prototypes, X, model.space, workers);
  const WorkingClassifier working(model, query.encoded, workers);
  Matrix nearest(X.rows, model.n_classes);
  workers.for_ranges(X.rows, kBatch, [&](Index first, Index last, Index) {
    Vector scratch;
    working.by_class(working.distances(query.rows.read(first, last, scratch)), nearest.row(first));
  });
  return nearest;
}

}  // namespace
}  // namespace detail

using namespace detail;

Matrix classifier_scores(const Classifier& model, SampleView X, const Execution& execution) {
  Matrix scores = class_distances(model, X, execution);
  Vector lowest(2);
  for (Index r = 0; r < scores.rows; ++r) {
    double* row = scores.row(r);
    std::partial_sort_copy(row, row + scores.cols, lowest.begin(), lowest.end());
    for (Index c = 0; c < scores.cols; ++c) {
      const double other = lowest[row[c] == lowest[0] ? 1 : 0];
      const double total = other + row[c];
      row[c] = total > 0 ? (other - row[c]) / total : 0;
    }
  }
  return scores;
}

Matrix classifier_probabilities(const Classifier& model, SampleView X, const Execution& execution) {
  check_positive("sharpness", model.sharpness);
  Matrix odds = log_ratios(class_distances(model, X, execution));
  for (Index r = 0; r < odds.rows; ++r) to_probabilities(odds.row(r), odds.cols, model.sharpness);
  return odds;
}

Matrix classifier_relevances(const Classifier& model, const Execution& execution) {
  Workers workers(execution);
  const Query query(model.prototypes, model.prototypes, model.space, workers);
  const WorkingClassifier working(model, query.encoded, workers);
  Matrix relevances(0, working.omegas.cols);
  for (Index k = 0; k < working.omega_count(); ++k) {
    const Matrix kept = product(transposed(working.omega(k)), working.omega(k), workers);
    append_rows(relevances,
                model.variant == Variant::stng ? minus(identity(kept.rows), kept) : kept);
  }
  return relevances;
}

}  // namespace uncrease
