"""Rows far outside the bulk of the data, which must steer neither a seed nor a squared energy."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.prototypes.engine.assignment import nearest_of
from uncrease_ref.spaces.rows import Rows

CENTRES = 8  # tried; with a tenth of them far, one is central
# Three times the radius that holds nine rows in ten: five standard deviations on a line, and more
# in more dimensions. Keys are squares.
FAR = 9
COMPANIONS = 4  # in the sample; a group with fewer is under a thousandth of the rows


class Bulk(NamedTuple):
    centre: Floats  # one frame
    limit: float  # the key past which a row is far

    def keys(self, rows: Rows) -> Floats:
        return nearest_of(self.centre, rows, 1).keys[:, 0]


def bulk_of(rows: Rows, frames: Floats) -> Bulk:
    """Centre it on the best of a few of these frames."""
    bulks = []
    for place in ((2 * np.arange(CENTRES) + 1) * len(frames) // (2 * CENTRES)).tolist():
        bulk = Bulk(frames[place : place + 1], 0.0)
        radius = float(np.sort(bulk.keys(rows))[9 * rows.size // 10])
        bulks.append(bulk._replace(limit=FAR * radius if radius > 0 else np.inf))
    return min(bulks, key=lambda bulk: bulk.limit)


class Fringe(NamedTuple):
    bulk: Bulk
    others: Floats  # the far rows of a sample

    def bounded(self, rows: Rows) -> Rows:
        """Lower each far row's weight until it costs the limit, unless it is in a cluster."""
        keys = self.bulk.keys(rows)
        far = np.flatnonzero(keys > self.bulk.limit)
        if len(self.others) >= COMPANIONS:
            reaches = nearest_of(self.others, rows.subset(far), COMPANIONS).keys[:, -1]
            far = far[reaches > self.bulk.limit]
        factors = np.ones(rows.size)
        factors[far] = self.bulk.limit / keys[far]
        return rows.reweighted(factors) if len(far) else rows


def fringe_of(bulk: Bulk, sample: Rows) -> Fringe:
    return Fringe(
        bulk, sample.read(np.flatnonzero((bulk.keys(sample) > bulk.limit) & (sample.gaps == 0)))
    )
