// The one definition of an outlier: a row that is more than four times as far away as is typical.
#pragma once

#include "numeric/arrays.hpp"

namespace uncrease::detail {

/// Clean data stays well inside this factor. The corner of a sheet is only twice as far from its
/// neighbours as is typical, and on a line the limit is over six standard deviations.
inline constexpr double kOutlierFactor = 4;

/// The 90th percentile, which up to a tenth of outliers cannot move.
inline double typical_distance(const Vector& distances) {
  return at_rank(distances, 9 * (size_of(distances) - 1) / 10);
}

/// The squared distance beyond which a row is an outlier.
inline double squared_outlier_limit(const Vector& squares) {
  return kOutlierFactor * kOutlierFactor * typical_distance(squares);
}

}  // namespace uncrease::detail
