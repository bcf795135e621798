#include "prototypes/maps/initial_sigma.hpp"

#include "numeric/arrays.hpp"
#include "numeric/random.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/maps/placement.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

// A start that drifts less than this at the smallest sigma is nearly final, like a trained map or a
// sheet's seed. The usual online rate would shake it across the layers of a fold.
constexpr double kNearlyFinal = 0.3;
constexpr double kJumpFactor = 7;   // heuristic: allows for the gradual growth of the drift
constexpr double kJumpFloor = 0.4;  // heuristic: allows some drift when the least is near 0
constexpr double kFineRate = 0.05;  // Kohonen's rate for the fine-tuning phase

double mean_square(const Grid& grid, const Indices& a, const Indices& b) {
  Index total = 0;
  for (Index r = 0; r < size_of(a); ++r) total += four_squared_distance(grid, a[r], b[r]);
  return static_cast<double>(total) / static_cast<double>(4 * size_of(a));
}

}  // namespace

InitialSchedule initial_schedule(MatrixView prototypes, const Grid& grid, const Rows& sample,
                                 const Vector& fallback) {
  const Neighbors nearest = nearest_of(prototypes, sample, std::min<Index>(2, grid.units()));
  const Indices first = labels_of(nearest);
  Indices second(nearest.rows);
  for (Index r = 0; r < nearest.rows; ++r) second[r] = nearest.at(r, nearest.k - 1).index;
  // In an unordered map, a row's two nearest units are about as far apart as two random units.
  const Indices shuffled = take(second, random_sample(0, 2, nearest.rows, nearest.rows));
  if (2 * mean_square(grid, first, second) >= mean_square(grid, first, shuffled)) {
    return {static_cast<double>(std::max(grid.height, grid.width)) / 2};
  }
  // The drift is the mean squared grid distance that rows move when the start is smoothed.
  const Placement placement(grid, first);
  const auto drift = [&](double sigma) {
    return mean_square(
        grid, first,
        labels_of(nearest_of(placement.prototypes(sample, sigma, fallback), sample, 1)));
  };
  // The drift about doubles from one sigma to the next, but jumps when a layer of a fold is pulled
  // into another. Training smooths more than one pass, so the next larger sigma must not jump.
  const double least = drift(kSigmas.back());
  std::size_t level = 1;
  while (level + 1 < kSigmas.size() && drift(kSigmas[level - 1]) > kJumpFloor + kJumpFactor * least)
    ++level;
  return {kSigmas[level], least < kNearlyFinal ? kFineRate : kFirstRate};
}

}  // namespace uncrease::detail
