// Class probabilities in proportion to a power of 1 / d, for the squared distance d to a class.
//
// Like the loss, that ignores the units of the data. The power is fitted, since the contrast
// between distances fades as the dimension grows.
#pragma once

#include "numeric/workers.hpp"

namespace uncrease::detail {

Matrix log_ratios(Matrix nearest);
void to_probabilities(double* logs, Index classes, double sharpness);

/// Minimises the log loss of the training rows. Each label keeps a doubt of one in n + 2 (Platt,
/// 1999), so that classes which training has parted without a fault don't get an infinite power.
double fit_sharpness(Matrix nearest, const Indices& labels, Workers& workers);

}  // namespace uncrease::detail
