"""What nearest-point searches collect.

Points are compared by a key that grows with their distance: the squared distance, except where
the distance is a plain sum or is given. Ties go to the lowest index.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.execution import Execution


class Neighbors(NamedTuple):
    """Per query, its k nearest points, nearest first."""

    indices: Indices
    keys: Floats


def best_k(keys: Floats, k: int) -> Indices:
    """List the columns of each row's k least keys, by (key, column)."""
    if k == 1:
        least: Indices = keys.argmin(1)[:, None]
        return least
    worst = np.partition(keys, k - 1, axis=1)[:, k - 1, None]
    better, tied = keys < worst, keys == worst
    chosen = better | (tied & (tied.cumsum(1) <= k - better.sum(1, keepdims=True)))
    columns = np.nonzero(chosen)[1].reshape(-1, k)
    order = np.argsort(np.take_along_axis(keys, columns, 1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, 1)


def search(
    keys_of: Callable[[slice], Floats], queries: int, points: int, k: int, execution: Execution
) -> Neighbors:
    """Compare every query with every point, a block of queries at a time."""
    found = Neighbors(np.zeros((queries, k), np.int64), np.zeros((queries, k)))
    for rows in row_blocks(queries, points):
        execution.report("neighbours", rows.start / queries)
        keys = keys_of(rows)
        found.indices[rows] = best_k(keys, k)
        found.keys[rows] = np.take_along_axis(keys, found.indices[rows], 1)
    return found
