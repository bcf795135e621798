// The initialisation of a classifier's prototypes and Omega matrices.
#pragma once

#include "prototypes/engine/schedule.hpp"
#include "spaces/rows.hpp"
#include "uncrease/classifiers.hpp"

namespace uncrease::detail {

/// The initial model, its gamma schedule, and the spread within classes that scales its steps.
struct Start {
  Classifier model;
  Schedule gammas;
  double spread = 0;
};

/// Validates the labels and the options that it uses, and initialises the model.
Start start_classifier(const Rows& rows, const Indices& labels, const ClassifierOptions& options);

/// Scales each Omega to norm 1, as the loss ignores a common factor. Orthonormalises for stng.
void normalise_omegas(Matrix& omegas, Variant variant, Index rank);

}  // namespace uncrease::detail
