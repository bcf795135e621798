// Products of vectors of 16-bit integers, which are twice as fast as those of float32. They serve
// only to rule points out within an error bound, so no result depends on them.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct Int16Kernels {
  /// Two neighbouring entries of a vector.
  using Pair = std::int32_t;
  /// Points come in multiples of this many.
  static constexpr Index kPoints = 12;

  /// Writes (values - origin) * scale, rounded, two to a pair and `step` pairs apart. The results
  /// must fit into 16 bits. An odd count is followed by a zero.
  void (*round)(const double* values, const double* origin, double scale, Index count, Index step,
                void* out);
  /// Computes base + row . point, which must fit into 32 bits, for a panel of rows that is stored
  /// as panel[pair * kPanel + row]. A point that comes within `margin` of a row's least sum so far
  /// is listed in `kept`, perhaps with a few more, and its sums go to tile[place * kPanel + row].
  /// Gives the place of each row's least sum, and returns the length of the list.
  Index (*compare)(const Pair* panel, const Pair* points, const std::int32_t* bases, Index count,
                   Index pairs, std::int32_t margin, Node* kept, std::int32_t* tile, Node* least);
  /// Lists the places that are below the limit of any row, each with a mask of those rows.
  Index (*below_limits)(const std::int32_t* tile, Index count, const std::int32_t* limits,
                        Node* places, unsigned* rows);

  static const Int16Kernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
