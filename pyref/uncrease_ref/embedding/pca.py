"""Principal component analysis."""

import math

import numpy as np

from uncrease_ref.embedding.mds import axis_sign, count_axes
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.sums import column_means, cross_product, product
from uncrease_ref.numeric.top_eigen import largest_eigenpairs


def centred(X: Floats) -> Floats:
    """Subtract the column means. A constant column becomes exactly zero."""
    shifted: Floats = X - X[0]
    return shifted - column_means(shifted)


def principal_components(X: Floats, count: int) -> Floats:
    """Return the coordinates on the first axes, signed as in MDS; zeros for a missing axis."""
    # X'X and XX' share their spectrum, so the smaller one is solved.
    tall = X.shape[0] >= X.shape[1]
    data = centred(X) if tall else centred(X).T
    pairs = largest_eigenpairs(cross_product(data, data), min(count, data.shape[1]))
    found = pairs.vectors[: count_axes(pairs.values)]
    components = np.zeros((len(X), count))
    for c, axis in enumerate(product(data, found.T).T if tall else found):
        components[:, c] = axis * (axis_sign(axis) * (1 if tall else math.sqrt(pairs.values[c])))
    return components
