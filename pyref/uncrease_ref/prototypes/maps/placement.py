"""Places a grid over a seed's coordinates, and computes initial prototypes from that."""

import math

import numpy as np

from uncrease_ref.embedding.charts import inner_range
from uncrease_ref.numeric.arrays import Floats, Indices, Mask
from uncrease_ref.numeric.sums import largest_magnitude, ordered_sum, quotient
from uncrease_ref.prototypes.engine.lattice import Grid
from uncrease_ref.prototypes.engine.neighborhood import Neighborhood
from uncrease_ref.prototypes.engine.statistics import Wanted, sum_by_winner
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.rows import Rows

BELOW_ONE = 1 - 2.0**-30  # keeps floor(fraction * side) inside the grid
# On the trial grid, fewer rows per unit would measure noise, and more would cut across folds.
ROWS_PER_UNIT = 8
TRIAL_SIGMA = 0.7  # heuristic: light smoothing of the trial grid


def nearest_count(value: float) -> int:
    return max(1, math.floor(value + 0.5))


def range_fractions(coordinates: Floats) -> Floats:
    """Rescale each coordinate's inner_range to [0, 1), as one of two rows.

    Constant ones get 1/2.
    """
    shares = np.full((2, len(coordinates)), 0.5)
    for c, column in enumerate(coordinates.T):
        low, high = inner_range(column)
        if high > low:
            shares[c] = np.clip((column - low) / (high - low), 0.0, BELOW_ONE)
    return shares


class Placement:
    """An assignment of each row of a sample to a unit of the grid."""

    def __init__(self, grid: Grid, units: Indices) -> None:
        self.grid = grid
        self.units = units

    def prototypes(self, sample: Rows, sigma: float, fallback: Floats | float = 0.0) -> Floats:
        """Return smoothed local means, widening the neighbourhood for units that no row reaches.

        A column that is missing in all of a unit's rows takes its value from `fallback`.
        """
        count = self.grid.units
        encoded = np.repeat(sample.read(slice(0, 1)), count, axis=0)
        placed = np.zeros(count, np.bool_)
        sigma = max(sigma, math.sqrt(count / sample.size))
        place = self.place_at_means if sample.metric.flat else self.place_by_steps
        while not placed.all():
            placed |= place(encoded, ~placed, sample, Neighborhood(self.grid, sigma), fallback)
            sigma *= 2
        return encoded

    def place_at_means(
        self,
        encoded: Floats,
        free: Mask,
        sample: Rows,
        around: Neighborhood,
        fallback: Floats | float,
    ) -> Mask:
        found = Neighbors(self.units[:, None], np.zeros((sample.size, 1)))
        own = sum_by_winner(
            sample,
            found,
            len(encoded),
            Wanted(encoded.shape[1], encoded.shape[1] * sample.has_missing),
        )
        masses = around.smooth(own.masses[:, None])
        new = free & (masses[:, 0] > 0)
        observed = (around.smooth(own.observed) if sample.has_missing else masses)[new]
        means = np.where(
            observed > 0, quotient(around.smooth(own.sums)[new], observed, 0), fallback
        )
        encoded[new] = sample.metric.exps(np.zeros(means.shape), means)
        return new

    def place_by_steps(
        self, encoded: Floats, free: Mask, sample: Rows, around: Neighborhood, _: Floats | float
    ) -> Mask:
        """Compute running means along geodesics (Sturm, 2003), which need no initial guess."""
        masses = np.zeros(len(encoded))
        for r, unit in enumerate(self.units.tolist()):
            shares = around.fill(unit, sample.weights[r]) * free
            masses += shares
            sample.metric.pull(encoded, sample.read(slice(r, r + 1)), quotient(shares, masses, 0))
        return masses > 0


def placement_of(grid: Grid, across: Floats, down: Floats) -> Placement:
    """Assign each row to a unit, from its position as fractions of the width and the height."""
    rows, columns = (down * grid.height).astype(np.int64), (across * grid.width).astype(np.int64)
    return Placement(grid, rows * grid.width + columns)


def seed_aspect(topology: str, sample: Rows, shares: Floats) -> float:
    """Return the ratio of the seed's lengths along its first and second coordinates.

    They are measured on a trial grid, which works for any chart.
    """
    side = max(4, nearest_count(math.sqrt(sample.size / ROWS_PER_UNIT)))
    encoded = placement_of(Grid(side, side, "rectangular", topology), *shares).prototypes(
        sample, TRIAL_SIGMA
    )
    units, metric = np.arange(side * side).reshape(side, side), sample.metric
    across, down = (
        ordered_sum(
            metric.length(metric.pair_rdists(encoded[u[:-1].ravel()], encoded[u[1:].ravel()]))
        )
        for u in (units.T, units)
    )
    # Add a floor, so that rounding error in the means is not mistaken for a length.
    noise = 1e-12 * largest_magnitude(encoded) + 2.0**-900
    return float((across + noise) / (down + noise))
