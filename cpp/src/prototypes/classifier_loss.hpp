// The distances, the loss and the gradient of supervised Neural Gas.
#pragma once

#include <memory>

#include "spaces/manifolds/geometry.hpp"
#include "uncrease/classifiers.hpp"

namespace uncrease::detail {

/// A classifier whose prototypes are frames.
class WorkingClassifier {
 public:
  /// Checks the model.
  WorkingClassifier(const Classifier& model, Workers& workers);

  /// The squared distance of each sample (a row) from each prototype (a column).
  [[nodiscard]] Matrix distances(MatrixView samples) const;
  /// Sums over the samples, each weighted by its class.
  [[nodiscard]] Gradient gradient(MatrixView samples, const Index* labels,
                                  const Vector& class_weights, double beta, double gamma) const;

  [[nodiscard]] Index per_class() const { return frames.rows / classes; }
  [[nodiscard]] Index omega_count() const { return rank > 0 ? omegas.rows / rank : 0; }
  [[nodiscard]] MatrixView omega(Index prototype) const;

  std::unique_ptr<Geometry> geometry;
  Variant variant;
  Index classes;
  Matrix frames;
  Matrix omegas;
  Index rank = 0;

 private:
  struct View;
  [[nodiscard]] View view_from(Index prototype, MatrixView samples) const;
};

/// How many Omegas a variant has.
Index count_omegas(Variant variant, Index prototypes);

}  // namespace uncrease::detail
