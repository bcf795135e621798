"""The Gaussian h = exp(-g^2 / 2 sigma^2) over a grid.

It is a factor across times a factor down, each with its own cut-off, so smoothing takes two passes
and no table of all pairs of units.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.sums import product, quotient, squared_norm
from uncrease_ref.prototypes.engine.lattice import Grid, across_part, down_part, shift_of
from uncrease_ref.prototypes.engine.schedule import decay


class Surroundings(NamedTuple):
    """A unit's Heskes cost for x is |x - mean|^2 + variance, over its normalised neighbourhood."""

    means: Floats
    variances: Floats


def weighted_means(sums: Floats) -> Floats:
    """Divide each row by its first entry, and drop that. A row without weight becomes zeros."""
    return quotient(sums[..., 1:], sums[..., :1], 0)


class Neighborhood:
    def __init__(self, grid: Grid, sigma: float) -> None:
        def table(parts: Indices, side: int) -> Floats:
            """View weights by offset as a matrix [own position, other position]."""
            view: Floats = sliding_window_view(decay(parts / 8 / sigma / sigma), side)[::-1]
            return view

        self.grid = grid
        self.shifts = 2 if grid.is_hexagonal else 1
        columns, rows = (np.arange(1 - side, side) for side in (grid.width, grid.height))
        self.across_by_shift = {
            shift: table(across_part(grid, 2 * columns + shift), grid.width)
            for shift in range(1 - self.shifts, self.shifts)
        }
        self.down = table(down_part(grid, rows), grid.height)

    def across(self, row: int, shift: int) -> Floats:
        """Give the weights of a row's units, seen from the columns of a row with this shift."""
        return self.across_by_shift[shift_of(self.grid, row) - shift]

    def fill(self, winner: int, rate: float) -> Floats:
        """Give rate * h(winner, unit) for every unit."""
        own_row, column = divmod(winner, self.grid.width)
        shift = shift_of(self.grid, own_row)
        weights = [self.across(row, shift)[column] for row in range(self.grid.height)]
        pulls: Floats = (rate * self.down[own_row])[:, None] * np.array(weights)
        return pulls.ravel()

    def smooth_across(self, values: Floats) -> Floats:
        """Give [shift, r, c]: grid row r, seen from column c of a row with that shift."""
        rows = values.reshape(self.grid.height, self.grid.width, -1)
        return np.array(
            [
                [product(self.across(r, shift), row) for r, row in enumerate(rows)]
                for shift in range(self.shifts)
            ]
        )

    def smooth_down(self, rows: Floats) -> Floats:
        height = self.grid.height
        sums = np.zeros((height, rows[0, 0].size))
        for shift in range(self.shifts):
            own = slice(shift, None, self.shifts)
            sums[own] = product(self.down[own], rows[shift].reshape(height, -1))
        return sums.reshape(self.grid.units, -1)

    def smooth(self, values: Floats) -> Floats:
        """Give, in row c, the sum of h(c, k) times row k."""
        return self.smooth_down(self.smooth_across(values))

    def surroundings(self, prototypes: Floats) -> Surroundings:
        # The variance is that within the rows plus that between them. Unlike a difference of
        # second moments, neither part cancels.
        height, width = self.grid.height, self.grid.width
        row_sums = self.smooth_across(np.column_stack([np.ones(len(prototypes)), prototypes]))
        row_means = weighted_means(row_sums)
        sums = self.smooth_down(row_sums)
        means = weighted_means(sums)

        units = prototypes.reshape(height, width, -1)
        within = np.zeros(row_sums.shape[:3])
        for shift, parity, c in np.ndindex(self.shifts, self.shifts, width):
            rows = slice(parity, None, self.shifts)
            squares = squared_norm(row_means[shift, rows] - units[rows, c, None])
            within[shift, rows] += self.across(parity, shift)[:, c] * squares
        shifts = np.arange(height) % self.shifts
        total = np.zeros((height, width))
        for r in range(height):
            squares = squared_norm(means.reshape(units.shape) - row_means[shifts, r])
            total += self.down[:, r, None] * (
                row_sums[shifts, r, :, 0] * squares + within[shifts, r]
            )
        return Surroundings(means, total.ravel() / sums[:, 0])
