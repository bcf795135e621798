"""The one definition of an outlier: a row more than four times as far away as is typical."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats

# Clean data stays well inside this factor. The corner of a sheet is only twice as far from its
# neighbours as is typical, and on a line the limit is over six standard deviations.
OUTLIER_FACTOR = 4


def typical_distance(distances: Floats) -> float:
    """Give the 90th percentile, which up to a tenth of outliers cannot move."""
    return float(np.sort(distances)[9 * (len(distances) - 1) // 10])


def squared_outlier_limit(squares: Floats) -> float:
    """Give the squared distance beyond which a row is an outlier."""
    return OUTLIER_FACTOR * OUTLIER_FACTOR * typical_distance(squares)
