// Random numbers with the same bits on every machine.
#pragma once

#include <cstdint>

#include "uncrease/matrix.hpp"

namespace uncrease {

/// The first `count` draws of one stream of the counter-based generator.
Vector random_uniform(std::uint64_t seed, std::uint64_t stream, Index count);
Vector random_normal(std::uint64_t seed, std::uint64_t stream, Index count);
/// `count` distinct integers below `population`, in random order.
Indices random_sample(std::uint64_t seed, std::uint64_t stream, Index population, Index count);

}  // namespace uncrease
