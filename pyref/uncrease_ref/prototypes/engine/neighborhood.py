"""The Gaussian neighbourhood h = exp(-g^2 / (2 sigma^2)) on a grid.

It is a horizontal times a vertical factor, each with its own cut-off, so smoothing takes two passes
and no pairwise table.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.sums import product, quotient, squared_norm
from uncrease_ref.prototypes.engine.lattice import Grid, horizontal_term, shift_of, vertical_term
from uncrease_ref.prototypes.engine.schedule import decay


class NeighborhoodMoments(NamedTuple):
    """The mean and variance of the prototypes in each unit's normalised neighbourhood.

    The Heskes cost of x is |x - mean|^2 + variance, which makes its minimum a nearest-point search.
    """

    means: Floats
    variances: Floats


def weighted_means(sums: Floats) -> Floats:
    """Divide each row by its first entry, the weight, and drop it. Zero weight gives zeros."""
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
            shift: table(horizontal_term(grid, 2 * columns + shift), grid.width)
            for shift in range(1 - self.shifts, self.shifts)
        }
        self.down = table(vertical_term(grid, rows), grid.height)

    def across(self, row: int, shift: int) -> Floats:
        """Return the horizontal weights of `row`, around each column of a row with this shift."""
        return self.across_by_shift[shift_of(self.grid, row) - shift]

    def fill(self, winner: int, rate: float) -> Floats:
        """Return rate * h(winner, unit) for every unit."""
        own_row, column = divmod(winner, self.grid.width)
        shift = shift_of(self.grid, own_row)
        weights = [self.across(row, shift)[column] for row in range(self.grid.height)]
        pulls: Floats = (rate * self.down[own_row])[:, None] * np.array(weights)
        return pulls.ravel()

    def smooth_across(self, values: Floats) -> Floats:
        """Smooth each grid row. [shift, r, c] is row r around column c of a row with that shift."""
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

    def moments(self, prototypes: Floats) -> NeighborhoodMoments:
        # The variance is computed as that within grid rows plus that between them. Unlike a
        # difference of second moments, this has no cancellation.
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
        return NeighborhoodMoments(means, total.ravel() / sums[:, 0])
