// Class probabilities proportional to a power of 1 / d, where d is the squared distance to a class.
//
// Like the loss, they are independent of the data's units. The exponent is fitted, because the
// contrast between distances shrinks as the dimension grows.
#pragma once

#include "numeric/workers.hpp"

namespace uncrease::detail {

Matrix log_ratios(Matrix nearest);
void to_probabilities(double* logs, Index classes, double sharpness);

/// Finds the exponent that minimises the training log loss. Labels are smoothed by 1 / (n + 2)
/// (Platt, 1999), so that perfectly separated classes don't get an infinite exponent.
double fit_sharpness(Matrix nearest, const Indices& labels, Workers& workers);

}  // namespace uncrease::detail
