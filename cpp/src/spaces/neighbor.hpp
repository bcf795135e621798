// A point together with its reduced distance from some query.
//
// The reduced distance (`rdist`) grows with the distance and is cheaper to compute. It is the
// squared distance, except where the distance is a plain sum or is given.
#pragma once

#include <limits>

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr Node kNoNode = std::numeric_limits<Node>::max();

struct Neighbor {
  double rdist = kInf;
  Node index = kNoNode;

  /// Ties go to the lowest index, so that every search method gives the same answer.
  bool operator<(const Neighbor& other) const {
    return rdist < other.rdist || (rdist == other.rdist && index < other.index);
  }
};

}  // namespace uncrease::detail
