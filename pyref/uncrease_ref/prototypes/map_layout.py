"""Laying a grid over a seed's coordinates."""

import math
from itertools import pairwise

import numpy as np

from uncrease_ref.embedding.charts import inner_range
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.scaling import ScaledRows
from uncrease_ref.numeric.sums import largest_magnitude, norm, ordered_sum
from uncrease_ref.prototypes.assignment import winners
from uncrease_ref.prototypes.grid import Grid, four_squared_distance
from uncrease_ref.prototypes.neighborhood import Neighborhood, move_to_means, sum_by_unit
from uncrease_ref.prototypes.schedule import Schedule

# Half the grid's side, which a random start needs, would erase the order of any other.
ORDERED_SIGMA = 1.5
LADDER = (2.1, ORDERED_SIGMA, 1.05, 0.75, 0.5)


def nearest_count(value: float) -> int:
    return max(1, math.floor(value + 0.5))


def range_shares(coordinates: Floats) -> Floats:
    """Give each coordinate as a share of its inner range, in two rows; without a range, 1/2."""
    shares = np.full((2, len(coordinates)), 0.5)
    for c, column in enumerate(coordinates.T):
        low, high = inner_range(column)
        if high > low:
            shares[c] = np.clip((column - low) / (high - low), 0.0, 1 - 2.0**-30)
    return shares


class Layout:
    def __init__(self, grid: Grid, sample: Floats, across: Floats, down: Floats) -> None:
        rows, columns = (
            (down * grid.height).astype(np.int64),
            (across * grid.width).astype(np.int64),
        )
        self.grid = grid
        self.sample = ScaledRows(sample)
        self.units = rows * grid.width + columns  # where the seed puts each row
        self.sums = sum_by_unit(self.sample, self.units, grid.units)

    def prototypes(self, sigma: float) -> Floats:
        """Take smoothed local means; for units far from every row, from ever wider ones."""
        count = self.grid.units
        means, placed = np.zeros(self.sums[:, 1:].shape), np.zeros(count, np.bool_)
        sigma = max(sigma, math.sqrt(count / self.sample.rows))
        while not placed.all():
            smoothed = Neighborhood(self.grid, sigma).smooth(self.sums)
            new = ~placed & (smoothed[:, 0] > 0)
            means[new] = smoothed[new, 1:] / smoothed[new, :1]
            placed |= new
            sigma *= 2
        return means

    def drift(self, sigma: float) -> float:
        """Give the mean squared grid distance from where the seed puts a row to its winner."""
        found = winners(self.prototypes(sigma), 0.0, self.sample).indices[:, 0]
        return int(four_squared_distance(self.grid, self.units, found).sum()) / (4 * len(found))

    def safe_sigma(self) -> float:
        """Give the widest neighbourhood that does not pull one layer of a fold into the next.

        The drift creeps up with sigma, and leaps where rows go to another layer. Training smooths
        more than one pass does, so a sigma is safe if the next wider one does not leap.
        """
        least = self.drift(LADDER[-1])
        if least > 4:  # the rows form no sheet, so there is no fold to keep
            return ORDERED_SIGMA
        limit = 2 + 3 * least
        safe = (sigma for wider, sigma in pairwise(LADDER[:-1]) if self.drift(wider) <= limit)
        return next(safe, LADDER[-1])

    def settle(self, prototypes: Floats, sigma: float) -> None:
        """Spread the units over the sample with a few batch Kohonen epochs, from `sigma` down."""
        epochs, count = 10, self.grid.units
        for epoch in range(epochs):
            found = winners(prototypes, 0.0, self.sample).indices[:, 0]
            sums = sum_by_unit(self.sample, found, count)
            neighborhood = Neighborhood(
                self.grid, Schedule(sigma, LADDER[-1]).at(epoch, epochs - 1)
            )
            move_to_means(prototypes, neighborhood.smooth(sums), np.zeros(count), 1)


def seed_aspect(topology: str, sample: Floats, shares: Floats) -> float:
    """Measure the seed's length along its first coordinate over its second, on a trial grid."""
    # About 8 rows a unit: fewer would measure noise, and more would cut the corners of folds.
    side = max(4, nearest_count(math.sqrt(len(sample) / 8)))
    trial = Grid(side, side, "rectangular", topology)
    units = Layout(trial, sample, *shares).prototypes(0.7).reshape(side, side, -1)
    across = ordered_sum(norm(units[:, :-1] - units[:, 1:]).T.ravel())
    down = ordered_sum(norm(units[:-1] - units[1:]).ravel())
    noise = 1e-12 * largest_magnitude(sample) + 2.0**-900  # rounding must not pass for a length
    return float((across + noise) / (down + noise))
