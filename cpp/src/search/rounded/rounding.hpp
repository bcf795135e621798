// Rounds rows to seven bits, which are compared four to eight times as fast as float32.
//
// A row is taken relative to an origin, and has a step size of its own. So the error of a distance
// is about a two-hundredth of the rows' distances from the origin, however many columns they have.
#pragma once

#include "numeric/arrays.hpp"
#include "numeric/scaling.hpp"
#include "numeric/sums.hpp"
#include "search/rounded/byte_kernels.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

using Word = ByteKernels::Word;

/// The words that a rounded row takes.
inline Index rounded_words(Index dims) { return ByteKernels::kHeader + padded(dims, 16) / 4; }

/// Whether the distances of these rows can be computed from rounded rows.
inline bool can_round(const Rows& rows) {
  return rows.traits().euclidean_rdists && !rows.has_missing() &&
         rows.dims() <= ByteKernels::kMostColumns;
}

/// The power of two that brings the points' differences from the origin to about 1.
inline double rounding_scale(MatrixView points, const double* origin) {
  double largest = 0;
  for (Index r = 0; r < points.rows; ++r) {
    for (Index f = 0; f < points.cols; ++f)
      largest = std::max(largest, std::abs(points(r, f) - origin[f]));
  }
  return std::min(unit_scale(largest), 0x1p400);
}

}  // namespace uncrease::detail
