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

/// The settings of classifier_fit.
struct ClassifierOptions {
  Space space;
  Variant variant = Variant::srng;
  Index n_prototypes_per_class = 1;
  /// The rows of each Omega. Default: as many as there are coordinates, or 1 for stng.
  std::optional<Index> rank;
  double lr = 0.03;  ///< the first steps' length, as a share of the spread of the classes
  double beta = 8;   ///< higher attends only to samples near a class border
  std::optional<double> gamma_init;  ///< default: n_prototypes_per_class / 2
  double gamma_final = 0.01;  ///< the last range of ranks over which a class's prototypes learn
  Training training{30, 42, {}};
  std::optional<Indices> counts_by_class = std::nullopt;  ///< in place of n_prototypes_per_class
};

/// Labelled prototypes, and the distance that was learnt with them.
struct Classifier {
  Space space;
  Variant variant = Variant::srng;
  Index n_classes = 0;
  Matrix prototypes;  ///< class by class
  Matrix omegas;      ///< all Omegas, one below the other
  Vector loss_history;
  std::optional<Indices> prototype_labels = std::nullopt;  ///< by default equally many per class
  double sharpness = 4;  ///< the power in classifier_probabilities
};

/// Learns labelled prototypes from the rows of X, which must be complete and have no weights.
/// Labels run from 0 to the number of classes less 1, and each must occur.
Classifier classifier_fit(SampleView X, const Indices& labels, const ClassifierOptions& options,
                          const Execution& execution = {});

/// Per row and class, (e - d) / (e + d), for the squared distances d to that class and e to the
/// nearest other. The predicted class has the highest score.
Matrix classifier_scores(const Classifier& model, SampleView X, const Execution& execution = {});

/// Per row and class, a probability in proportion to d to the power of -sharpness.
Matrix classifier_probabilities(const Classifier& model, SampleView X,
                                const Execution& execution = {});

/// Each matrix R with squared distance v' R v, one below the other.
Matrix classifier_relevances(const Classifier& model, const Execution& execution = {});

}  // namespace uncrease
