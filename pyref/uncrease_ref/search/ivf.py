"""Approximate neighbours: each row searches only the cells whose centres are nearest to it.

A sample with exact neighbours shows how many cells that takes, so the recall is measured.
"""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_sample
from uncrease_ref.search.brute_force import brute_force
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.rows import Rows

ROWS_PER_CENTRE = 24  # that k-means sees, in four steps: more hardly save a probe
STEPS = 4
TRIALS = 256  # rows, which give the recall to within about 0.005
RECALL = 0.975  # of the trials, so that 0.97 holds for all
LEAST_PROBES = 8  # which are cheap, and leave no seam between the cells of a sheet
# Below these, the exact search takes a few seconds or has a tree. Above, dense centres are large.
LEAST_ROWS = 32768
COLUMNS = range(32, 4097)


class Approximate(NamedTuple):
    lists: Neighbors
    recall: float


def nearest_centres(centres: Floats, rows: Rows, k: int, execution: Execution) -> Indices:
    def rdists_of(block: slice) -> Floats:
        return rows.metric.rdists(rows.read(block), centres)

    return brute_force(rdists_of, rows.size, max(centres.shape), k, execution).indices


def find_centres(rows: Rows, execution: Execution) -> Floats:
    count = min(math.ceil(2 * math.sqrt(rows.size)), rows.size)
    sample = rows.subset(random_sample(0, 3, rows.size, min(ROWS_PER_CENTRE * count, rows.size)))
    centres = sample.read(np.arange(count))
    for _ in range(STEPS):
        cells, sums = nearest_centres(centres, sample, 1, execution)[:, 0], np.zeros(centres.shape)
        for block in row_blocks(sample.size, centres.shape[1]):
            np.add.at(sums, cells[block], sample.read(block))
        sizes = np.bincount(cells, minlength=count)
        centres[sizes > 0] = sums[sizes > 0] / sizes[sizes > 0, None]
    return centres


def recalls(
    points: SearchIndex, rows: Rows, centres: Floats, k: int, execution: Execution
) -> Floats:
    """Give the share of the trials' neighbours that 1, 2, 3 and more probes find."""
    trials = random_sample(0, 4, rows.size, min(TRIALS, rows.size))
    found = points.nearest_to("X", rows.as_given(trials), k + 1, execution).indices
    others = np.array([own[own != row][:k] for row, own in zip(trials, found, strict=True)])
    homes = nearest_centres(centres, rows.subset(others.ravel()), 1, execution).reshape(-1, k)
    ranks = np.argsort(nearest_centres(centres, rows.subset(trials), len(centres), execution))
    counts = np.bincount(np.take_along_axis(ranks, homes, 1).ravel(), minlength=len(centres))
    shares: Floats = counts.cumsum() / homes.size
    return shares


def approximate_neighbors(
    points: SearchIndex, rows: Rows, k: int, asked: bool, execution: Execution
) -> Approximate | None:
    """Search the index of these rows, or give nothing where the exact search serves as well."""
    if not rows.metric.euclidean_rdists or rows.has_missing:
        if asked:
            raise ValueError(
                "neighbors='approximate' needs complete rows, and the Euclidean or cosine metric"
            )
        return None
    if not asked and (rows.size < LEAST_ROWS or rows.source.shape[1] not in COLUMNS):
        return None
    centres = find_centres(rows, execution)
    shares = recalls(points, rows, centres, k, execution)
    count = max(LEAST_PROBES, int((shares >= RECALL).argmax()) + 1)
    # The exact search compares half of the pairs, and popular cells are the large ones.
    if count * (4 if asked else 8) > len(centres):
        return None
    probes = nearest_centres(centres, rows, count, execution)
    return Approximate(points.nearest_in_cells(probes, k, execution), float(shares[count - 1]))
