// Measures an approximate search against the exact neighbours of a sample of the rows.
#pragma once

#include "search/approximate/shortlists.hpp"
#include "search/neighbors.hpp"
#include "spaces/rows.hpp"

namespace uncrease::detail {

class RecallTest {
 public:
  RecallTest(const Rows& rows, Index k);

  /// The share of the true neighbours that are on the shortlists.
  [[nodiscard]] double of(const Shortlists& lists) const;
  /// The share of them in the list of a row's nearest centre, in those of its two nearest, and so
  /// on up to `most`.
  [[nodiscard]] Vector in_probes(const Rows& rows, const Matrix& centres, Index most) const;

 private:
  Index k_;
  Indices sample_;
  Indices truth_;  // k for each row of the sample
};

}  // namespace uncrease::detail
