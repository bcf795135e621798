// The distances, the loss and the gradient of supervised Neural Gas.
#pragma once

#include <memory>

#include "prototypes/hooks.hpp"
#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {

inline constexpr Index kBatch = 32;  ///< samples per step of training

struct Objective {
  Vector class_weights;
  double beta;
  double gamma;
};

/// Weights all classes equally, so that a large one cannot push a small one's prototypes away.
Vector balancing_weights(const Indices& labels, Index classes);
void check_beta(double beta);
Index count_omegas(Variant variant, Index prototypes);
std::unique_ptr<Geometry> geometry_for(const Space& space, Index cols, Workers& workers);

/// A classifier with encoded prototypes, as used in training and prediction.
class WorkingClassifier {
 public:
  /// Validates the model, except for its prototypes.
  WorkingClassifier(const Classifier& model, Matrix own_encoded, Workers& workers);

  /// The squared distance of each sample (a row) from each prototype (a column).
  [[nodiscard]] Matrix distances(MatrixView samples) const;
  /// Writes each sample's least distance from each class.
  void by_class(const Matrix& distances, double* nearest) const;
  /// Returns the total loss. Writes its derivatives with respect to the distances to `slopes`.
  double losses(const Matrix& distances, const Index* labels, const Objective& objective,
                Matrix& slopes) const;
  /// Returns the loss and its gradient, summed over the samples with their class weights.
  [[nodiscard]] Gradient gradient(MatrixView samples, const Index* labels,
                                  const Objective& objective) const;

  [[nodiscard]] Index omega_count() const { return rank > 0 ? omegas.rows / rank : 0; }
  [[nodiscard]] MatrixView omega(Index prototype) const;

  std::unique_ptr<Geometry> geometry;
  Variant variant;
  Matrix encoded;
  Matrix omegas;
  Index rank = 0;

 private:
  struct View;
  [[nodiscard]] View view_from(Index prototype, MatrixView samples) const;

  Indices starts_;  // the index of each class's first prototype, and then the total count
};

}  // namespace uncrease::detail
