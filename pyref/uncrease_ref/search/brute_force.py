"""The search that compares every query with every point."""

from collections.abc import Callable

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.search.neighbors import Neighbors


def best_k(rdists: Floats, k: int) -> Indices:
    """List the columns of each row's k smallest reduced distances; ties go by column."""
    if k == 1:
        least: Indices = rdists.argmin(1)[:, None]
        return least
    worst = np.partition(rdists, k - 1, axis=1)[:, k - 1, None]
    better, tied = rdists < worst, rdists == worst
    chosen = better | (tied & (tied.cumsum(1) <= k - better.sum(1, keepdims=True)))
    columns = np.nonzero(chosen)[1].reshape(-1, k)
    order = np.argsort(np.take_along_axis(rdists, columns, 1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, 1)


def brute_force(
    rdists_of: Callable[[slice], Floats], queries: int, points: int, k: int, execution: Execution
) -> Neighbors:
    """Compare every query with every point, a block of queries at a time."""
    found = Neighbors(np.zeros((queries, k), np.int64), np.zeros((queries, k)))
    for rows in row_blocks(queries, points):
        execution.report("neighbours", rows.start / queries)
        rdists = rdists_of(rows)
        found.indices[rows] = best_k(rdists, k)
        found.rdists[rows] = np.take_along_axis(rdists, found.indices[rows], 1)
    return found
