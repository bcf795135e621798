// The types that kernel headers may use. There is no shared inline code here (see lanes.hpp).
#pragma once

#include <cstdint>

namespace uncrease {

using Index = std::int64_t;

namespace detail {

/// The index of a row, graph node or prototype in the large internal arrays.
using Node = std::int32_t;

/// A panel stores this many points column by column: panel[feature * kPanel + point]. Each SIMD
/// lane then works on one point, so each point's sum keeps its order at every vector width.
inline constexpr Index kPanel = 32;

static constexpr Index padded(Index count, Index unit = kPanel) {
  return (count + unit - 1) / unit * unit;
}

}  // namespace detail
}  // namespace uncrease
