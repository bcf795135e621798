#include "prototypes/maps/initial_sigma.hpp"

#include "numeric/arrays.hpp"
#include "numeric/random.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/maps/placement.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

// A start whose rows drift less than this at the narrowest sigma is nearly final, as a trained map
// or a sheet's seed is. Online, the usual rate would shake it across the layers of a fold.
constexpr double kSettled = 0.3;
constexpr double kFineRate = 0.05;  // Kohonen's, for fine tuning

double mean_square(const Grid& grid, const Indices& a, const Indices& b) {
  Index total = 0;
  for (Index r = 0; r < size_of(a); ++r) total += four_squared_distance(grid, a[r], b[r]);
  return static_cast<double>(total) / static_cast<double>(4 * size_of(a));
}

}  // namespace

InitialSchedule initial_schedule(MatrixView encoded, const Grid& grid, const Rows& sample,
                                 const Vector& unseen) {
  const Neighbors nearest = nearest_of(encoded, sample, std::min<Index>(2, grid.units()));
  const Indices first = labels_of(nearest);
  Indices second(nearest.rows);
  for (Index r = 0; r < nearest.rows; ++r) second[r] = nearest.at(r, nearest.k - 1).index;
  // Without order, a row's two nearest units lie as far apart as any two.
  const Indices strangers = take(second, random_sample(0, 2, nearest.rows, nearest.rows));
  if (2 * mean_square(grid, first, second) >= mean_square(grid, first, strangers)) {
    return {static_cast<double>(std::max(grid.height, grid.width)) / 2};
  }
  // How far rows move over the grid when the start is smoothed.
  const Placement placement(grid, first);
  const auto drift = [&](double sigma) {
    return mean_square(
        grid, first, labels_of(nearest_of(placement.prototypes(sample, sigma, unseen), sample, 1)));
  };
  // The drift creeps up with sigma, about twofold a rung, and leaps where one layer of a fold is
  // pulled into the next. Training smooths more than one pass does, so a sigma is safe if the next
  // wider does not leap.
  const double least = drift(kSigmas.back());
  std::size_t rung = 1;
  while (rung + 1 < kSigmas.size() && drift(kSigmas[rung - 1]) > 0.4 + 7 * least) ++rung;
  return {kSigmas[rung], least < kSettled ? kFineRate : kFirstRate};
}

}  // namespace uncrease::detail
