#include "prototypes/engine/outlier_weights.hpp"

#include "numeric/arrays.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {

// Sampled outliers that form a cluster. Fewer than 4 in 4,000 are under a thousandth of the rows.
constexpr Index kMinClusterSize = 4;

void downweight_outliers(Rows& rows, const Fringe& fringe) {
  if (fringe.centre.rows == 0) return;
  const Vector rdists = least_rdists(nearest_of(fringe.centre, rows, 1));
  Indices outliers;
  for (Index r = 0; r < rows.size(); ++r) {
    if (rdists[r] > fringe.limit) outliers.push_back(r);
  }
  std::optional<Neighbors> neighbors;
  if (fringe.others.rows >= kMinClusterSize) {
    neighbors = nearest_of(fringe.others, rows.subset(outliers), kMinClusterSize);
  }
  Vector factors;
  for (Index i = 0; i < size_of(outliers); ++i) {
    if (neighbors && neighbors->at(i, kMinClusterSize - 1).rdist <= fringe.limit) continue;
    factors.resize(rows.size(), 1);
    factors[outliers[i]] = fringe.limit / rdists[outliers[i]];
  }
  if (!factors.empty()) rows.reweight(std::move(factors));
}

}  // namespace uncrease::detail
