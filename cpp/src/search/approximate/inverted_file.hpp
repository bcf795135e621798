// An inverted file (IVF): the rows in lists around k-means centres, and the origin about which the
// rows of each list are rounded.
#pragma once

#include "search/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

/// About 2 sqrt(n) centres.
Matrix find_centres(const Rows& rows);

/// For each list, the rows that have its centre at a rank in [from, to). `nearest` holds the
/// nearest centres of the rows from `first` on.
std::vector<std::vector<Node>> rows_by_list(const Neighbors& nearest, Index lists, Index first,
                                            Index from, Index to);

struct InvertedFile {
  /// Takes each row's nearest centres. It belongs to the list of the first.
  InvertedFile(const Neighbors& nearest, const Matrix& centres, const Rows& rows);

  std::vector<std::vector<Node>> members;
  Matrix origins;
  std::vector<Node> origin_of_row;
  double scale;  ///< for rounding
};

}  // namespace uncrease::detail
