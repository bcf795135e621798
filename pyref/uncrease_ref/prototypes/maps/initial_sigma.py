"""The widest neighbourhood, and the online rate, that leave a start's order intact."""

from itertools import pairwise
from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.random import random_sample
from uncrease_ref.prototypes.engine.lattice import Grid, four_squared_distance
from uncrease_ref.prototypes.engine.schedule import FIRST_RATE
from uncrease_ref.prototypes.maps.placement import Placement
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.rows import Rows

# Each rung has twice the variance of the next. An ordered start gains nothing from more than the
# second, and would spend its epochs on spreading out again.
SIGMAS = (2.1, 1.5, 1.05, 0.75, 0.5)
# A start whose rows drift less than this at the narrowest sigma is nearly final, as a trained map
# or a sheet's seed is. Online, the usual rate would shake it across the layers of a fold.
SETTLED = 0.3
FINE_RATE = 0.05  # Kohonen's, for fine tuning


class InitialSchedule(NamedTuple):
    sigma: float = 0.0
    rate: float = FIRST_RATE


def mean_square(grid: Grid, a: Indices, b: Indices) -> float:
    return int(four_squared_distance(grid, a, b).sum()) / (4 * len(a))


def initial_schedule(encoded: Floats, grid: Grid, sample: Rows, unseen: Floats) -> InitialSchedule:
    """Sigma is half the long side if there is no order to keep, and else a rung of the ladder."""
    nearest = nearest_of(encoded, sample, min(2, grid.units)).indices
    first, second = nearest[:, 0], nearest[:, -1]
    # Without order, a row's two nearest units lie as far apart as any two.
    strangers = second[random_sample(0, 2, len(second), len(second))]
    if 2 * mean_square(grid, first, second) >= mean_square(grid, first, strangers):
        return InitialSchedule(max(grid.height, grid.width) / 2)

    def drift(sigma: float) -> float:
        """Measure how far rows move over the grid when the start is smoothed."""
        smoothed = Placement(grid, first).prototypes(sample, sigma, unseen)
        return mean_square(grid, first, nearest_of(smoothed, sample, 1).indices[:, 0])

    # The drift creeps up with sigma, about twofold a rung, and leaps where one layer of a fold is
    # pulled into the next. Training smooths more than one pass does, so a sigma is safe if the next
    # wider does not leap.
    least = drift(SIGMAS[-1])
    safe = (sigma for wider, sigma in pairwise(SIGMAS[:-1]) if drift(wider) <= 0.4 + 7 * least)
    return InitialSchedule(next(safe, SIGMAS[-1]), FINE_RATE if least < SETTLED else FIRST_RATE)
