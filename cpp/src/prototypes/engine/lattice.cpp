#include "prototypes/engine/lattice.hpp"

#include <cmath>

#include "prototypes/engine/edges.hpp"

namespace uncrease {
namespace detail {
namespace {

Index wrapped_offset(Index offset, Index period, bool wraps) {
  return wraps ? std::min(std::abs(offset), std::abs(period - std::abs(offset))) : std::abs(offset);
}

}  // namespace

void check_grid(const Grid& grid) {
  constexpr Index kMostUnits = Index{1} << 24;
  check_range("grid_height", grid.height, 1, kMostUnits);
  check_range("grid_width", grid.width, 1, kMostUnits / grid.height);
  if (is_hexagonal(grid) && grid.topology == Grid::Topology::torus && grid.height % 2 == 1 &&
      grid.height > 1) {
    refuse("grid_height=", grid.height,
           " must be even on a hexagonal torus: else the first and last rows cannot interlock");
  }
}

void check_grid(const Grid& grid, MatrixView prototypes) {
  check_grid(grid);
  if (prototypes.rows != grid.units()) {
    refuse("there are ", prototypes.rows, " prototypes, but a grid of ", grid.height, " x ",
           grid.width, " has ", grid.units(), " units");
  }
}

Index horizontal_term(const Grid& grid, Index half_units) {
  const Index offset =
      wrapped_offset(half_units, 2 * grid.width, grid.topology != Grid::Topology::plane);
  return offset * offset;
}

Index vertical_term(const Grid& grid, Index rows) {
  const Index offset = wrapped_offset(rows, grid.height, grid.topology == Grid::Topology::torus);
  return (is_hexagonal(grid) ? 3 : 4) * offset * offset;
}

Index four_squared_distance(const Grid& grid, Index a, Index b) {
  const auto half_units = [&](Index unit) {
    return 2 * (unit % grid.width) + shift_of(grid, unit / grid.width);
  };
  return horizontal_term(grid, half_units(a) - half_units(b)) +
         vertical_term(grid, a / grid.width - b / grid.width);
}

bool are_adjacent(const Grid& grid, Index a, Index b) {
  return four_squared_distance(grid, a, b) <= (is_hexagonal(grid) ? 4 : 8);
}

}  // namespace detail

Matrix grid_positions(const Grid& grid, const Execution& /*execution*/) {
  detail::check_grid(grid);
  const double pitch = detail::is_hexagonal(grid) ? std::sqrt(0.75) : 1;
  Matrix positions(grid.units(), 2);
  for (Index unit = 0; unit < grid.units(); ++unit) {
    const Index row = unit / grid.width;
    positions(unit, 0) = static_cast<double>(row) * pitch;
    positions(unit, 1) =
        static_cast<double>(2 * (unit % grid.width) + detail::shift_of(grid, row)) / 2;
  }
  return positions;
}

IndexMatrix grid_edges(const Grid& grid, const Execution& /*execution*/) {
  detail::check_grid(grid);
  detail::EdgeSet edges;
  for (Index unit = 0; unit < grid.units(); ++unit) {
    for (Index around = 0; around < 9; ++around) {
      const Index row = (unit / grid.width + around / 3 - 1 + grid.height) % grid.height;
      const Index other = row * grid.width + (unit + around % 3 - 1 + grid.width) % grid.width;
      if (other > unit && detail::are_adjacent(grid, unit, other)) edges.emplace(unit, other);
    }
  }
  return detail::edge_table(edges);
}

}  // namespace uncrease
