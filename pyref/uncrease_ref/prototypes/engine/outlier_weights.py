"""Down-weights isolated outliers, which would otherwise dominate a squared loss."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.rows import Rows

# Sampled outliers that form a cluster. Fewer than 4 in 4,000 are under a thousandth of the rows.
MIN_CLUSTER_SIZE = 4


class OutlierRule(NamedTuple):
    centre: Floats = np.zeros((0, 0))  # one encoded point, or empty if there are no outliers
    limit: float = 0.0  # the reduced distance from the centre beyond which a row is an outlier
    others: Floats = np.zeros((0, 0))  # the outliers in a sample of the rows, encoded


NO_OUTLIERS = OutlierRule()


def downweight_outliers(rows: Rows, outlier_rule: OutlierRule) -> Rows:
    """Multiply each outlier's weight by limit / rdist, unless it is in a cluster of outliers."""
    if not len(outlier_rule.centre):
        return rows
    rdists = nearest_of(outlier_rule.centre, rows, 1).rdists[:, 0]
    outliers = np.flatnonzero(rdists > outlier_rule.limit)
    if len(outlier_rule.others) >= MIN_CLUSTER_SIZE:
        radii = nearest_of(outlier_rule.others, rows.subset(outliers), MIN_CLUSTER_SIZE).rdists[
            :, -1
        ]
        outliers = outliers[radii > outlier_rule.limit]
    factors = np.ones(rows.size)
    factors[outliers] = outlier_rule.limit / rdists[outliers]
    return rows.reweighted(factors) if len(outliers) else rows
