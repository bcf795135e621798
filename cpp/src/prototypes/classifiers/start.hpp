// A classifier before its training.
#pragma once

#include "prototypes/engine/schedule.hpp"
#include "spaces/rows.hpp"
#include "uncrease/classifiers.hpp"

namespace uncrease::detail {

/// The model, and what its steps are measured by.
struct Start {
  Classifier model;
  Schedule gammas;
  double spread = 0;
};

/// Checks the labels, and the options that the start depends on.
Start start_classifier(const Rows& rows, const Indices& labels, const ClassifierOptions& options);

/// The loss ignores a common factor of the Omegas, so each keeps norm 1; stng's stay orthonormal.
void normalise_omegas(Matrix& omegas, Variant variant, Index rank);

}  // namespace uncrease::detail
