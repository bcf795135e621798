"""The ball that holds all rows but the outliers, which must not distort a map's seed or energy."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.prototypes.engine.outlier_weights import OutlierRule
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.outliers import squared_outlier_limit
from uncrease_ref.spaces.rows import Rows

# If at most a tenth of the rows are outliers, one of this many is almost surely central.
CENTRES = 8


class Inliers(NamedTuple):
    centre: Floats  # one encoded point
    limit: float  # the reduced distance beyond which a row is an outlier

    def rdists(self, rows: Rows) -> Floats:
        return nearest_of(self.centre, rows, 1).rdists[:, 0]


def find_inliers(rows: Rows, encoded: Floats) -> Inliers:
    """Try a few of the encoded points as the centre, and take the smallest ball."""
    trials = []
    for place in ((2 * np.arange(CENTRES) + 1) * len(encoded) // (2 * CENTRES)).tolist():
        inliers = Inliers(encoded[place : place + 1], 0.0)
        limit = squared_outlier_limit(inliers.rdists(rows))
        trials.append(inliers._replace(limit=limit if limit > 0 else np.inf))
    return min(trials, key=lambda inliers: inliers.limit)


def outliers_of(inliers: Inliers, sample: Rows) -> OutlierRule:
    outliers = np.flatnonzero((inliers.rdists(sample) > inliers.limit) & (sample.missing == 0))
    return OutlierRule(*inliers, sample.read(outliers))
