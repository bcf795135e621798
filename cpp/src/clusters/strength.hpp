// The evidence that two sides of a border are different clusters.
//
// If rows are spread evenly, the share of a side's edges that cross a cut is about an edge's length
// over the distance between the two sides' centres. A split's strength is the log of how much
// lighter its border is than that, plus terms for a valley and for a step in density.
// docs/clusters.md says on which data the constants were chosen.
#pragma once

#include "clusters/weighted_graph.hpp"

namespace uncrease::detail {

/// The tree puts its borders where rows happen to be sparse, so even evenly spread rows have splits
/// of nearly this strength.
inline constexpr double kThreshold = 2.7;

/// A resolution of 2 accepts borders that are twice as heavy.
double threshold_for(double resolution);

double strength_of(const Side& a, const Side& b, const Border& border, double row_size);

/// A split earns or loses up to 1 for each pair of rows that it separates, given their masses.
double gain_of(double strength, double threshold, double a, double b);

}  // namespace uncrease::detail
