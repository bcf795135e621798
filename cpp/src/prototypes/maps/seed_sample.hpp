// The rows that a map's seed is taken on, and their stand-in without gaps and of bounded width.
#pragma once

#include "prototypes/engine/population.hpp"

namespace uncrease::detail {

struct SeedSample {
  Rows rows;
  Index distinct;  ///< about as many of all the rows are no copies
};

SeedSample seed_sample(const Population& population);

/// Points of the sample's manifold, or else Euclidean rows that lie about as its own do.
Matrix dense_proxy(const Rows& sample, const Vector& means);

}  // namespace uncrease::detail
