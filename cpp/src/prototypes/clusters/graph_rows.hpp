// Prepares rows for a neighbour graph that shows the data's density, and not how it was stored.
#pragma once

#include "spaces/rows.hpp"

namespace uncrease::detail {

/// Fills missing values from each row's prototype, and undoes rounding. It owns the changed cells.
class GraphRows {
 public:
  GraphRows(const Rows& sample, MatrixView prototypes, const Indices& winners, Index k);

  [[nodiscard]] const Rows& rows() const { return changed_ ? *changed_ : sample_; }

 private:
  const Rows& sample_;
  Matrix dense_;
  SparseMatrix sparse_;
  std::optional<Rows> changed_;
};

}  // namespace uncrease::detail
