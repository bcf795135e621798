// What the headers of *_kernels.cpp files may use: plain types, and no shared inline code.
#pragma once

#include <cstdint>

namespace uncrease {

using Index = std::int64_t;

namespace detail {

/// Rows, graph nodes and prototypes in the large internal arrays.
using Node = std::int32_t;

/// A panel holds this many points feature-major: panel[feature * kPanel + point]. Lanes then run
/// across points, so that each point's sum keeps its order at every vector width.
inline constexpr Index kPanel = 32;

static constexpr Index padded(Index count, Index unit = kPanel) {
  return (count + unit - 1) / unit * unit;
}

}  // namespace detail
}  // namespace uncrease
