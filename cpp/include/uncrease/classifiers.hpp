// Supervised Neural Gas (Hammer, Strickert and Villmann, 2005), in flat space or on a manifold.
#pragma once

#include <cstdint>
#include <optional>

#include "uncrease/prototypes.hpp"

namespace uncrease {

/// The squared distance of x from a prototype w, with v = log_w(x) in orthonormal coordinates.
enum class Variant : std::uint8_t {
  srng,  ///< |v|^2
  smng,  ///< |Omega v|^2, with one Omega
  slng,  ///< |Omega_k v|^2, with one per prototype
  stng,  ///< |v - Omega_k' Omega_k v|^2, with orthonormal rows in Omega_k
};

struct ClassifierOptions {
  Space space;
  Variant variant = Variant::srng;
  Index n_prototypes_per_class = 1;
  /// The number of rows of each Omega. Default: the number of coordinates up to 64, or 1 for stng.
  std::optional<Index> rank;
  double lr = 0.03;  ///< the initial step length, relative to the spread within the classes
  double beta = 8;   ///< the sigmoid's slope; a higher one focuses on samples near a class border
  std::optional<double> gamma_init;  ///< default: n_prototypes_per_class / 2
  double gamma_final = 0.01;         ///< the final neighbourhood range, in ranks within a class
  Training training;  ///< by default, 3 to 30 epochs according to the shape of the data
  std::optional<Indices> counts_by_class = std::nullopt;  ///< overrides n_prototypes_per_class
};

/// Labelled prototypes, and the distance that was learnt with them.
struct Classifier {
  Space space;
  Variant variant = Variant::srng;
  Index n_classes = 0;
  Matrix prototypes;  ///< grouped by class, in ascending order
  Matrix omegas;      ///< all Omega matrices, stacked vertically
  Vector loss_history;
  std::optional<Indices> prototype_labels = std::nullopt;  ///< by default equally many per class
  double sharpness = 4;  ///< the exponent in classifier_probabilities
};

/// Learns labelled prototypes from the rows of X, which must be complete and have no weights.
/// Labels run from 0 to the number of classes less 1, and each must occur.
Classifier classifier_fit(SampleView X, const Indices& labels, const ClassifierOptions& options,
                          const Execution& execution = {});

/// Returns (e - d) / (e + d) per row and class, where d is the squared distance to that class and e
/// that to the nearest other class. The predicted class has the highest score.
Matrix classifier_scores(const Classifier& model, SampleView X, const Execution& execution = {});

/// Returns each row's class probabilities, proportional to (squared distance)^-sharpness.
Matrix classifier_probabilities(const Classifier& model, SampleView X,
                                const Execution& execution = {});

/// Returns the relevance matrices R, stacked vertically. The squared distance is v' R v.
Matrix classifier_relevances(const Classifier& model, const Execution& execution = {});

}  // namespace uncrease
