"""Rows far outside the bulk of the data, which must steer neither a seed nor a squared energy."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.prototypes.engine.assignment import nearest_of
from uncrease_ref.prototypes.engine.fringe import Fringe
from uncrease_ref.spaces.rows import Rows

CENTRES = 8  # tried; with a tenth of them far, one is central
# Three times the radius that holds nine rows in ten: five standard deviations on a line, and more
# in more dimensions. Keys are squares.
FAR = 9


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


def fringe_of(bulk: Bulk, sample: Rows) -> Fringe:
    far = np.flatnonzero((bulk.keys(sample) > bulk.limit) & (sample.gaps == 0))
    return Fringe(*bulk, sample.read(far))
