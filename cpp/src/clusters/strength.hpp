// The evidence that two sides of a border are different clusters.
//
// If rows are spread evenly, the share of a side's edges that cross a cut is about an edge's length
// over the distance between the two sides' centres. A split's strength is the log of how much
// lighter its border is than that. A valley along the border adds to it. All the edges that
// leave either side take from it, since a cluster keeps most of its edges and a crumb of noise does
// not.
// docs/clusters.md says on which data the constants were chosen.
#pragma once

#include "clusters/weighted_graph.hpp"

namespace uncrease::detail {

/// The tree puts its borders where rows happen to be sparse, so even evenly spread rows have splits
/// of nearly this strength.
inline constexpr double kThreshold = 2.8;

/// A resolution of 2 accepts borders that are twice as heavy.
double threshold_for(double resolution);

/// Combines the sizes of two clusters into what their border is compared with. The smaller has the
/// power 7/8, nearly as in a graph's conductance. The power 3/8 of the larger keeps a large cluster
/// from absorbing all its small neighbours first.
struct JoinSize {
  explicit JoinSize(Index weight) : size(static_cast<double>(weight)) {
    const double root = std::sqrt(std::sqrt(std::sqrt(size)));
    as_smaller = size / root;
    as_larger = root * root * root;
  }

  [[nodiscard]] double with(const JoinSize& other) const {
    return size < other.size ? as_smaller * other.as_larger : other.as_smaller * as_larger;
  }

  double size;
  double as_smaller;
  double as_larger;
};

double strength_of(const Side& a, const Side& b, const Border& border, const WeightedGraph& graph);

/// A split earns or loses up to the geometric mean of the masses of its two sides.
double gain_of(double strength, double threshold, double a, double b);

}  // namespace uncrease::detail
