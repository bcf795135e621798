#include "prototypes/engine/outlier_weights.hpp"

#include "numeric/arrays.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

// In the sample; a group with fewer is under a thousandth of the rows.
constexpr Index kCompanions = 4;

}  // namespace

void bound(Rows& rows, const Fringe& fringe) {
  if (fringe.centre.rows == 0) return;
  const Vector rdists = least_rdists(nearest_of(fringe.centre, rows, 1));
  Indices far;
  for (Index r = 0; r < rows.size(); ++r) {
    if (rdists[r] > fringe.limit) far.push_back(r);
  }
  std::optional<Neighbors> companions;
  if (fringe.others.rows >= kCompanions) {
    companions = nearest_of(fringe.others, rows.subset(far), kCompanions);
  }
  Vector factors;
  for (Index i = 0; i < size_of(far); ++i) {
    if (companions && companions->at(i, kCompanions - 1).rdist <= fringe.limit) continue;
    factors.resize(rows.size(), 1);
    factors[far[i]] = fringe.limit / rdists[far[i]];
  }
  if (!factors.empty()) rows.reweigh(std::move(factors));
}

}  // namespace uncrease::detail
