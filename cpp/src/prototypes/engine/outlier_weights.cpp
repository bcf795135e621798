#include "prototypes/engine/outlier_weights.hpp"

#include "numeric/arrays.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {

// Sampled outliers that form a cluster. Fewer than 4 in 4,000 are under a thousandth of the rows.
constexpr Index kMinClusterSize = 4;

void downweight_outliers(Rows& rows, const OutlierRule& outlier_rule) {
  if (outlier_rule.centre.rows == 0) return;
  const Vector rdists = least_rdists(nearest_of(outlier_rule.centre, rows, 1));
  Indices outliers;
  for (Index r = 0; r < rows.size(); ++r) {
    if (rdists[r] > outlier_rule.limit) outliers.push_back(r);
  }
  std::optional<Neighbors> neighbors;
  if (outlier_rule.others.rows >= kMinClusterSize) {
    neighbors = nearest_of(outlier_rule.others, rows.subset(outliers), kMinClusterSize);
  }
  Vector factors;
  for (Index i = 0; i < size_of(outliers); ++i) {
    if (neighbors && neighbors->at(i, kMinClusterSize - 1).rdist <= outlier_rule.limit) continue;
    factors.resize(rows.size(), 1);
    factors[outliers[i]] = outlier_rule.limit / rdists[outliers[i]];
  }
  if (!factors.empty()) rows.reweight(std::move(factors));
}

}  // namespace uncrease::detail
