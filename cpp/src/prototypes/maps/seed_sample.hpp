// The sample that a map's seed is computed on, and a dense, complete proxy of limited width.
#pragma once

#include "prototypes/engine/population.hpp"

namespace uncrease::detail {

struct SeedSample {
  Rows rows;
  Index distinct;  ///< the estimated number of distinct rows in the whole data
};

SeedSample seed_sample(const Population& population);

/// Returns the sample's manifold points, or else Euclidean rows with about the same geometry.
Matrix dense_proxy(const Rows& sample, const Vector& means);

}  // namespace uncrease::detail
