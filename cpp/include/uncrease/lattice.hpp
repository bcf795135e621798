// The grid of a map.
#pragma once

#include <cstdint>

#include "uncrease/execution.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease {

/// Units are numbered row by row. Odd rows of a hexagonal lattice are shifted half a unit right.
struct Grid {
  enum class Lattice : std::uint8_t { rectangular, hexagonal };
  enum class Topology : std::uint8_t { plane, cylinder, torus };  ///< a cylinder wraps its columns

  Index height = 1;
  Index width = 1;
  Lattice lattice = Lattice::rectangular;
  Topology topology = Topology::plane;

  [[nodiscard]] Index units() const { return height * width; }
};

/// Each unit's (row, column) position in the plane, with direct neighbours 1 apart.
Matrix grid_positions(const Grid& grid, const Execution& execution = {});

/// Lists the (lower, higher) pairs of adjacent units: 8 around a unit, or 6 if hexagonal.
IndexMatrix grid_edges(const Grid& grid, const Execution& execution = {});

}  // namespace uncrease
