"""Chooses the largest initial sigma and online learning rate that preserve a start's order."""

from itertools import pairwise
from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.random import random_sample
from uncrease_ref.prototypes.engine.lattice import Grid, four_squared_distance
from uncrease_ref.prototypes.engine.schedule import FIRST_RATE
from uncrease_ref.prototypes.maps.placement import Placement
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.rows import Rows

# The candidate sigmas, each with twice the variance of the next. The first is only a test: above
# the second, an ordered start gains nothing and spends its epochs spreading out again.
SIGMAS = (2.1, 1.5, 1.05, 0.75, 0.5)
# A start that drifts less than this at the smallest sigma is nearly final, like a trained map or a
# sheet's seed. The usual online rate would shake it across the layers of a fold.
NEARLY_FINAL = 0.3
JUMP_FACTOR = 7  # heuristic: allows for the gradual growth of the drift
JUMP_FLOOR = 0.4  # heuristic: allows some drift when the least is near 0
FINE_RATE = 0.05  # Kohonen's rate for the fine-tuning phase


class InitialSchedule(NamedTuple):
    sigma: float = 0.0
    rate: float = FIRST_RATE


def mean_square(grid: Grid, a: Indices, b: Indices) -> float:
    return int(four_squared_distance(grid, a, b).sum()) / (4 * len(a))


def initial_schedule(
    prototypes: Floats, grid: Grid, sample: Rows, fallback: Floats
) -> InitialSchedule:
    """Pick one of the candidate sigmas, or half the long side if the start is unordered."""
    nearest = nearest_of(prototypes, sample, min(2, grid.units)).indices
    first, second = nearest[:, 0], nearest[:, -1]
    # In an unordered map, a row's two nearest units are about as far apart as two random units.
    shuffled = second[random_sample(0, 2, len(second), len(second))]
    if 2 * mean_square(grid, first, second) >= mean_square(grid, first, shuffled):
        return InitialSchedule(max(grid.height, grid.width) / 2)

    def drift(sigma: float) -> float:
        """Return the mean squared grid distance that rows move when the start is smoothed."""
        smoothed = Placement(grid, first).prototypes(sample, sigma, fallback)
        return mean_square(grid, first, nearest_of(smoothed, sample, 1).indices[:, 0])

    # The drift about doubles from one sigma to the next, but jumps when a layer of a fold is pulled
    # into another. Training smooths more than one pass, so the next larger sigma must not jump.
    least = drift(SIGMAS[-1])
    safe = (
        sigma
        for wider, sigma in pairwise(SIGMAS[:-1])
        if drift(wider) <= JUMP_FLOOR + JUMP_FACTOR * least
    )
    return InitialSchedule(
        next(safe, SIGMAS[-1]), FINE_RATE if least < NEARLY_FINAL else FIRST_RATE
    )
