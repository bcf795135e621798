"""Measures an approximate search against the exact neighbours of a sample of the rows."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_sample
from uncrease_ref.search.approximate.shortlists import Shortlists, rows_of
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.rows import Rows

TEST_ROWS = 256  # they give the recall to within about 0.005


class RecallTest:
    def __init__(self, points: SearchIndex, rows: Rows, k: int, execution: Execution) -> None:
        self.sample = random_sample(0, 4, rows.size, min(TEST_ROWS, rows.size))
        found = points.nearest_to("X", rows.as_given(self.sample), k + 1, execution).indices
        pairs = zip(self.sample, found, strict=True)
        self.truth = np.array([own[own != row][:k] for row, own in pairs])

    def of(self, lists: Shortlists) -> float:
        """Give the share of the true neighbours that are on the shortlists."""
        listed = rows_of(lists.entries()[self.sample])
        return int((self.truth[:, :, None] == listed[:, None]).sum()) / self.truth.size

    def in_probes(self, rows: Rows, centres: Floats, most: int) -> Floats:
        """Give their share in the lists of a row's 1, 2, and up to `most` nearest centres."""
        lists = nearest_of(centres, rows.subset(self.truth.ravel()), 1).indices
        probes = nearest_of(centres, rows.subset(self.sample), most).indices
        hits = lists.reshape(*self.truth.shape, 1) == probes[:, None]
        shares: Floats = hits.sum((0, 1)).cumsum() / self.truth.size
        return shares
