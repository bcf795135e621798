"""An inverted file (IVF): rows in lists around k-means centres, and the origins for rounding."""

import math

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, median, row_blocks
from uncrease_ref.numeric.random import random_sample
from uncrease_ref.numeric.sums import column_means
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.search.rounded.rounding import rounding_scale
from uncrease_ref.spaces.rows import Rows

# K-means runs this many steps on this many rows per centre. More would hardly save a probe.
STEPS = 4
ROWS_PER_CENTRE = 24
# A list shares an origin whose squared distance is at most this many times that of its median row.
# Rounding is then as fine as its neighbours need, also in distant clusters or along one column.
REACH = 4


def find_centres(rows: Rows) -> Floats:
    """Find about 2 sqrt(n) centres."""
    count = min(math.ceil(2 * math.sqrt(rows.size)), rows.size)
    sample = rows.subset(random_sample(0, 3, rows.size, min(ROWS_PER_CENTRE * count, rows.size)))
    centres = sample.read(np.arange(count))
    for _ in range(STEPS):
        lists, sums = nearest_of(centres, sample, 1).indices[:, 0], np.zeros(centres.shape)
        for block in row_blocks(sample.size, centres.shape[1]):
            np.add.at(sums, lists[block], sample.read(block))
        sizes = np.bincount(lists, minlength=count)
        centres[sizes > 0] = sums[sizes > 0] / sizes[sizes > 0, None]
    return centres


def rows_by_list(chosen: Indices, lists: int) -> list[Indices]:
    """For each list, give the rows that name it among their chosen centres."""
    rows = np.argsort(chosen.ravel(), kind="stable") // max(chosen.shape[1], 1)
    return np.split(rows, np.bincount(chosen.ravel(), minlength=lists).cumsum()[:-1])


class InvertedFile:
    """Takes each row's nearest centres. It belongs to the list of the first."""

    def __init__(self, nearest: Neighbors, centres: Floats, rows: Rows) -> None:
        self.members = rows_by_list(nearest.indices[:, :1], len(centres))
        self.origins = column_means(centres)[None]
        self.origin_of_row = np.zeros(rows.size, np.int64)
        self.scale = rounding_scale(centres, self.origins[0])
        for centre, members in zip(centres[:, None], self.members, strict=True):
            if not len(members):
                continue
            reach = REACH * median(nearest.rdists[members, 0])
            near = np.flatnonzero(rows.metric.rdists(centre, self.origins)[0] <= reach)
            self.origin_of_row[members] = near[0] if len(near) else len(self.origins)
            if not len(near):
                self.origins = np.vstack([self.origins, centre])
