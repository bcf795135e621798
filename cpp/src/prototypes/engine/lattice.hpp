// The geometry of a map's grid.
#pragma once

#include "uncrease/lattice.hpp"

namespace uncrease::detail {

void check_grid(const Grid& grid);
/// Also requires one prototype per unit.
void check_grid(const Grid& grid, MatrixView prototypes);

inline bool is_hexagonal(const Grid& grid) { return grid.lattice == Grid::Lattice::hexagonal; }
/// How many half units a row is shifted to the right.
inline Index shift_of(const Grid& grid, Index row) { return is_hexagonal(grid) ? row % 2 : 0; }

// Four times the squared grid distance is an integer: the sum of these two terms.
Index horizontal_term(const Grid& grid, Index half_units);
Index vertical_term(const Grid& grid, Index rows);

Index four_squared_distance(const Grid& grid, Index a, Index b);
bool are_adjacent(const Grid& grid, Index a, Index b);

}  // namespace uncrease::detail
