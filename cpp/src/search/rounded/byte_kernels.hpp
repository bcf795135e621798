// Rows rounded to small integers, and the squared distances between them.
//
// Products of integers are exact in any order, and the few float32 operations after them are the
// same in every lane. So all levels give the same bits, and the distances can define a result.
//
// A rounded row is no longer than 181, so a product fits into 16 bits. Its terms may then be added
// modulo 2^16, which takes half the instructions on a CPU that has no 8-bit dot product.
#pragma once

#include "numeric/kernel_types.hpp"

namespace uncrease::detail {

struct ByteKernels {
  /// A rounded row is a header of kHeader words, and then its entries, four to a word.
  using Word = std::int32_t;
  static constexpr Index kHeader = 4;
  static constexpr Index kMostColumns = 4096;
  /// Rows are compared with a panel this many at a time.
  static constexpr Index kRows = 4;

  /// Rounds row - origin. The distances of the result are multiplied by scale^2. `words` counts
  /// the header too, and is a multiple of four. A null row gives one that is infinitely far.
  void (*round)(const double* row, const double* origin, double scale, Index dims, Index words,
                Word* out);
  /// Stores up to kPanel rows as panel[word * kPanel + row]. The other lanes are infinitely far.
  void (*pack)(const Word* const* rows, Index count, Index words, Word* panel);
  /// Writes tile[r * kPanel + lane] for a multiple of kRows rows, and at least the first `lanes`.
  /// A row's two masks mark the lanes that are within its limit, and those within their own.
  void (*compare)(const Word* const* rows, const float* limits, Index count, const Word* panel,
                  const float* lane_limits, Index lanes, Index words, float* tile, unsigned* masks);
  /// Finds each lane's nearest among a multiple of kRows consecutive points. Ties go to the first.
  /// `rdists` gets the distances to the nearest of all lanes, and then those to the second nearest.
  void (*nearest)(const Word* points, Index count, const Word* panel, Index words, Node* indices,
                  float* rdists);

  static const ByteKernels scalar, baseline, avx2, avx512;
};

}  // namespace uncrease::detail
