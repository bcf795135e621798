"""The geometry of a map's grid."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, Mask
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.prototypes.engine.edges import edge_table

MOST_UNITS = 2**24


class Grid(NamedTuple):
    """Units are numbered row by row. Odd rows of a hexagonal lattice are shifted half a unit."""

    height: int = 1
    width: int = 1
    lattice: str = "rectangular"  # or "hexagonal"
    topology: str = "plane"  # or "cylinder", which wraps its columns, or "torus"

    @property
    def units(self) -> int:
        return self.height * self.width

    @property
    def is_hexagonal(self) -> bool:
        return self.lattice == "hexagonal"


def check_grid(grid: Grid, prototypes: Floats | None = None) -> None:
    check_range("grid_height", grid.height, 1, MOST_UNITS)
    check_range("grid_width", grid.width, 1, MOST_UNITS // grid.height)
    if grid.is_hexagonal and grid.topology == "torus" and grid.height % 2 and grid.height > 1:
        raise ValueError(
            f"grid_height={grid.height} must be even on a hexagonal torus: else the first and last"
            " rows cannot interlock"
        )
    if prototypes is not None and len(prototypes) != grid.units:
        raise ValueError(
            f"there are {len(prototypes)} prototypes, but a grid of {grid.height} x {grid.width}"
            f" has {grid.units} units"
        )


def shift_of(grid: Grid, row: int) -> int:
    """Count the half units by which a row is shifted to the right."""
    return row % 2 if grid.is_hexagonal else 0


def half_units(grid: Grid, units: Indices) -> Indices:
    return 2 * (units % grid.width) + units // grid.width % 2 * grid.is_hexagonal


def wrapped_offset(offsets: Indices, period: int, wraps: bool) -> Indices:
    return np.minimum(abs(offsets), abs(period - abs(offsets))) if wraps else abs(offsets)


# Four times the squared grid distance is an integer: the sum of these two terms.
def horizontal_term(grid: Grid, halves: Indices) -> Indices:
    return wrapped_offset(halves, 2 * grid.width, grid.topology != "plane") ** 2


def vertical_term(grid: Grid, rows: Indices) -> Indices:
    offset = wrapped_offset(rows, grid.height, grid.topology == "torus")
    return (3 if grid.is_hexagonal else 4) * offset**2


def four_squared_distance(grid: Grid, a: Indices, b: Indices) -> Indices:
    across = horizontal_term(grid, half_units(grid, a) - half_units(grid, b))
    return across + vertical_term(grid, a // grid.width - b // grid.width)


def are_adjacent(grid: Grid, a: Indices, b: Indices) -> Mask:
    return four_squared_distance(grid, a, b) <= (4 if grid.is_hexagonal else 8)


def grid_positions(grid: Grid, execution: Execution = DEFAULT) -> Floats:
    """Return each unit's (row, column) position in the plane, with direct neighbours 1 apart."""
    check_grid(grid)
    units = np.arange(grid.units)
    pitch = math.sqrt(0.75) if grid.is_hexagonal else 1.0
    return np.column_stack([units // grid.width * pitch, half_units(grid, units) / 2])


def grid_edges(grid: Grid, execution: Execution = DEFAULT) -> Indices:
    """List the (lower, higher) pairs of adjacent units: 8 around a unit, or 6 if hexagonal."""
    check_grid(grid)
    units, around = np.divmod(np.arange(9 * grid.units), 9)
    rows = (units // grid.width + around // 3 - 1) % grid.height
    others = rows * grid.width + (units + around % 3 - 1) % grid.width
    kept = (others > units) & are_adjacent(grid, units, others)
    return edge_table(zip(units[kept].tolist(), others[kept].tolist(), strict=True))
