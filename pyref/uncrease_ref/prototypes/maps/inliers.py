"""Rows far outside the bulk of the data, which must steer neither a seed nor a squared energy."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.prototypes.engine.outlier_weights import Fringe
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.rows import Rows

CENTRES = 8  # tried; with a tenth of them far, one is central
# Three times the radius that holds nine rows in ten: five standard deviations on a line, and more
# in more dimensions. Keys are squares.
FAR = 9


class Inliers(NamedTuple):
    centre: Floats  # one frame
    limit: float  # the key past which a row is far

    def rdists(self, rows: Rows) -> Floats:
        return nearest_of(self.centre, rows, 1).rdists[:, 0]


def find_inliers(rows: Rows, encoded: Floats) -> Inliers:
    """Centre it on the best of a few of these frames."""
    trials = []
    for place in ((2 * np.arange(CENTRES) + 1) * len(encoded) // (2 * CENTRES)).tolist():
        inliers = Inliers(encoded[place : place + 1], 0.0)
        radius = float(np.sort(inliers.rdists(rows))[9 * rows.size // 10])
        trials.append(inliers._replace(limit=FAR * radius if radius > 0 else np.inf))
    return min(trials, key=lambda inliers: inliers.limit)


def outliers_of(inliers: Inliers, sample: Rows) -> Fringe:
    far = np.flatnonzero((inliers.rdists(sample) > inliers.limit) & (sample.missing == 0))
    return Fringe(*inliers, sample.read(far))
