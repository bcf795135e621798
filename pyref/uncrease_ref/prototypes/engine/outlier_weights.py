"""Lower weights for lone far rows, which would dominate a squared energy."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.rows import Rows

COMPANIONS = 4  # in the sample; a group with fewer is under a thousandth of the rows


class Fringe(NamedTuple):
    centre: Floats = np.zeros((0, 0))  # one frame, or none if no row is far
    limit: float = 0.0  # the key past which a row is far
    others: Floats = np.zeros((0, 0))  # the far rows of a sample


def bounded(rows: Rows, fringe: Fringe) -> Rows:
    """Lower each far row's weight until it costs the limit, unless it is in a cluster."""
    if not len(fringe.centre):
        return rows
    rdists = nearest_of(fringe.centre, rows, 1).rdists[:, 0]
    far = np.flatnonzero(rdists > fringe.limit)
    if len(fringe.others) >= COMPANIONS:
        reaches = nearest_of(fringe.others, rows.subset(far), COMPANIONS).rdists[:, -1]
        far = far[reaches > fringe.limit]
    factors = np.ones(rows.size)
    factors[far] = fringe.limit / rdists[far]
    return rows.reweighted(factors) if len(far) else rows
