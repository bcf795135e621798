"""Approximate neighbours from an inverted file (IVF).

K-means groups the rows into lists, and each row searches only the lists whose centres are nearest
to it. The number of these probes is chosen by measuring the recall on a sample.
"""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_sample
from uncrease_ref.search.brute_force import brute_force
from uncrease_ref.search.choose import is_large_and_wide, probes_are_few
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.rows import Rows

# K-means runs this many steps on this many rows per centre. More would hardly save a probe.
STEPS = 4
ROWS_PER_CENTRE = 24
# This many rows give the recall to within about 0.005, so aiming at 0.975 keeps it above 0.97.
TEST_ROWS = 256
RECALL = 0.975
# So few probes are cheap, and they leave no seam between the lists that cover a sheet.
LEAST_PROBES = 8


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
        lists, sums = nearest_centres(centres, sample, 1, execution)[:, 0], np.zeros(centres.shape)
        for block in row_blocks(sample.size, centres.shape[1]):
            np.add.at(sums, lists[block], sample.read(block))
        sizes = np.bincount(lists, minlength=count)
        centres[sizes > 0] = sums[sizes > 0] / sizes[sizes > 0, None]
    return centres


def recalls(
    points: SearchIndex, rows: Rows, centres: Floats, k: int, execution: Execution
) -> Floats:
    """Give the share of the test rows' true neighbours that 1, 2, 3 and more probes find."""
    sample = random_sample(0, 4, rows.size, min(TEST_ROWS, rows.size))
    found = points.nearest_to("X", rows.as_given(sample), k + 1, execution).indices
    others = np.array([own[own != row][:k] for row, own in zip(sample, found, strict=True)])
    their_lists = nearest_centres(centres, rows.subset(others.ravel()), 1, execution).reshape(-1, k)
    ranks = np.argsort(nearest_centres(centres, rows.subset(sample), len(centres), execution))
    counts = np.bincount(np.take_along_axis(ranks, their_lists, 1).ravel(), minlength=len(centres))
    shares: Floats = counts.cumsum() / their_lists.size
    return shares


def approximate_neighbors(
    points: SearchIndex, rows: Rows, k: int, asked: bool, execution: Execution
) -> Approximate | None:
    """Search the index of these rows. Give None if the exact search would be as fast."""
    if not rows.metric.euclidean_rdists or rows.has_missing:
        if asked:
            raise ValueError(
                "neighbors='approximate' needs complete rows, and the Euclidean or cosine metric"
            )
        return None
    if not asked and not is_large_and_wide(rows.size, rows.source.shape[1]):
        return None
    centres = find_centres(rows, execution)
    shares = recalls(points, rows, centres, k, execution)
    count = max(LEAST_PROBES, int((shares >= RECALL).argmax()) + 1)
    if not probes_are_few(count, len(centres)):
        return None
    probes = nearest_centres(centres, rows, count, execution)
    return Approximate(points.nearest_in_probes(probes, k, execution), float(shares[count - 1]))
