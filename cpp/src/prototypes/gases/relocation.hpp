// Relocates the least useful prototypes to regions of high error (breathing k-means: Fritzke 2020).
//
// Small steps cannot move a prototype across the empty space between clusters. So each round adds a
// few where the error is highest, and removes as many where that costs least. Only epoch statistics
// are used, so it also works on remote rows.
#pragma once

#include "prototypes/engine/coupled.hpp"

namespace uncrease::detail {

/// Up to this lambda the runner-up's weight is under 1%, so the loss is nearly that of k-means.
inline constexpr double kMaxRelocationLambda = 0.2;

/// A split moves this fraction of the way to the worst row: near enough to halve the prototype's
/// Voronoi region, instead of serving only its edge.
inline constexpr double kSplit = 0.125;
/// The momentum of the k-means steps in a shortened schedule; 0.9 overshoots.
inline constexpr double kLookAhead = 0.8;

/// How many prototypes a round adds at first.
Index relocation_depth(Index count);
/// The places of up to `count` values above zero, the largest first.
Indices largest_positive(const Vector& values, Index count);
/// Appends a copy of each listed prototype, moved this share of the way to its worst row.
Matrix with_added(const Matrix& prototypes, const Statistics& statistics, const Indices& listed,
                  double share, const Metric& metric);
/// Lists the `count` prototypes that stay when the least useful are removed.
Indices most_useful(const Matrix& prototypes, const Vector& utilities, Index count,
                    const Metric& metric);

/// Searches for a good arrangement on a sample, where rounds are cheap.
Matrix relocate_on_sample(Matrix prototypes, const Stage& sample);

/// Serves the small clusters and the tails that a sample missed.
Matrix relocate_on_all_rows(Matrix prototypes, const Stage& all);

/// Improves on the learner's prototypes, or on `given` if there are any and they are better.
Matrix relocate(const CoupledLearner& learner, const Matrix& given);

}  // namespace uncrease::detail
