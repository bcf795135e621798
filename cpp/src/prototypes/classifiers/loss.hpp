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

/// Each class counts as much as any other. Else a large class pushes a small one's prototypes away.
Vector balancing_weights(const Indices& labels, Index classes);
void check_beta(double beta);
/// How many Omegas a variant has.
Index count_omegas(Variant variant, Index prototypes);
std::unique_ptr<Geometry> geometry_for(const Space& space, Index cols, Workers& workers);

/// A classifier whose prototypes are frames.
class WorkingClassifier {
 public:
  /// Checks the model, all but its prototypes.
  WorkingClassifier(const Classifier& model, Matrix own_encoded, Workers& workers);

  /// The squared distance of each sample (a row) from each prototype (a column).
  [[nodiscard]] Matrix distances(MatrixView samples) const;
  /// Writes each sample's least distance from each class.
  void by_class(const Matrix& distances, double* nearest) const;
  /// The sum of the samples' losses. Their derivatives by each distance go to `slopes`.
  double losses(const Matrix& distances, const Index* labels, const Objective& objective,
                Matrix& slopes) const;
  /// Sums over the samples, each weighted by its class.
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

  Indices starts_;  // of each class's prototypes, and their end
};

}  // namespace uncrease::detail
