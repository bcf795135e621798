"""Spreads rounded columns over their resolution, so that whole numbers do not become clusters."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.numeric.samples import Cells, dense_rows
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space

# With more columns, neighbours differ in so many that rounding one cannot separate them.
MOST_COLUMNS = 32
# A column with fewer values is more likely a category than a rounded measurement.
LEAST_VALUES = 5
# A value that fewer rows have, such as a mean that fills a few cells, is no step of the scale.
LEAST_ROWS = 4
# A gap is real if it is this many times as wide as those beside it. The first two gaps between the
# square roots of whole numbers have a ratio of 2.4.
WIDEST_STEP = 2.5


def steps_of(column: Floats, k: int) -> Floats:
    """Return the values of a rounded column, and none for any other.

    A column counts as rounded if k rows share a value on average, since a row's k neighbours may
    then all have its value. Most of its gaps must also be like the next, which those between the
    values of repeated rows are not.
    """
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    steps: Floats = values[counts >= LEAST_ROWS]
    if len(steps) < LEAST_VALUES or len(values) > len(column) // k:
        return steps[:0]
    gaps = np.diff(steps)
    alike = np.maximum(gaps[1:], gaps[:-1]) <= WIDEST_STEP * np.minimum(gaps[1:], gaps[:-1])
    return steps if 5 * alike.sum() >= 3 * len(alike) else steps[:0]


def spread(column: Floats, steps: Floats, draws: Floats) -> Floats:
    """Move each cell to a random place between the midpoints to the next values."""
    gaps = np.diff(steps)
    beside = np.maximum(np.r_[0, gaps[:-1]], np.r_[gaps[1:], 0])
    halves = np.where(gaps > WIDEST_STEP * beside, beside, gaps) / 2
    at = np.minimum(np.searchsorted(steps, column), len(steps) - 1)
    below, above = np.r_[halves[0], halves][at], np.r_[halves, halves[-1]][at]
    return np.where(steps[at] == column, column + (draws * (below + above) - below), column)


def without_rounding(X: Cells, space: Space, k: int) -> Floats | None:
    """Return the rows with their rounded columns spread out, or nothing if there are none."""
    if space.is_manifold or space.kind == "precomputed" or X.shape[1] > MOST_COLUMNS:
        return None
    Rows("X", X, space)  # validates them
    cells = dense_rows(X, slice(None))
    steps = [steps_of(column, k) for column in cells.T]
    if not any(map(len, steps)):
        return None
    # A row's draws depend on its rank among the sorted rows, and so not on their order.
    order, result = np.lexsort(cells.T[::-1]), cells.copy()
    for c, own in enumerate(steps):
        if len(own):
            result[order, c] = spread(cells[order, c], own, random_uniform(0, c, len(cells)))
    return result
