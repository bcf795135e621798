// The loops of a Rips filtration, by persistent cohomology (de Silva et al., 2011).
//
// Pairs are joined in the order of their distance, and each triangle is filled as soon as it is
// complete. A cocycle gives every edge an integer, such that their sum round each triangle is 0.
#pragma once

#include "numeric/workers.hpp"

namespace uncrease {

/// Returns the birth and death of each loop that is born after 0, by falling ratio.
Matrix persistent_loops(MatrixView distances, const Execution& execution = {});

}  // namespace uncrease

namespace uncrease::detail::shape {

struct Loop {
  double birth;
  double death;
  /// Antisymmetric, and valid on the pairs that are nearer than the death.
  Table<std::int16_t> cocycle;
};

/// The loops by falling ratio of death to birth. Infinite distances are never joined.
std::vector<Loop> find_loops(MatrixView distances, Workers& workers);

Matrix bars_of(const std::vector<Loop>& loops);

}  // namespace uncrease::detail::shape
