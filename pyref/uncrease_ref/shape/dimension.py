"""The dimension, from a gap in the principal variances of geodesic balls of several sizes.

Noise fills all dimensions of a small ball, and curvature adds some to a large one. In between, the
variances drop sharply after as many axes as the data has dimensions.
"""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.mds import principal_axes
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.dense_eigen import dense_eigenpairs
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.sums import column_means, ordered_sum, product, quotient
from uncrease_ref.shape.patches import Patches, pooled
from uncrease_ref.shape.surroundings import spread

VARIANCES = 12  # in a spectrum, so the highest dimension is one fewer
BALL_SHARES = (96, 14, 8, 4)  # a ball holds one in so many patches; two or three would lie in a row
BALLS = 24  # of each size
LEAST_BALL = 12  # nodes
# Added to the variance after a gap, as a share of the first, so that gaps among tiny ones are void.
FLOOR = 0.04
# Few nodes have uneven variances by chance, so a ball's gaps are divided by 1 + this / its size.
CHANCE_NODES = 6
# The lowest dimension with so large a gap is taken. Round noise stays below 2.
CLEAR_GAP = 2.5
# A curve that bends through many axes at every scale has no gap until it is unrolled. Then it needs
# a larger one, and enough patches, since shortest paths also stretch noise along its first axis.
UNROLLED_GAP = 7.0
LEAST_PATCHES = 24

# The data is bent if the first variance past its dimension is this many times that of a ball.
BENT = 3.0
# It is a line or a plane, however its rows are spread, if that variance is this share of the last.
THIN = 1 / 400
# The 90th percentile of the normal distribution, and how many times 1 / sqrt(n) the tails of even
# data must be shorter than a Gaussian's. That is about three standard errors.
NORMAL_90 = 1.2815515655446004
SHORTER_TAILS = 3.0


class Spectra(NamedTuple):
    ball_sizes: Floats  # in nodes
    variances: Floats  # for each size, the medians over the balls, as shares of the first
    gaps: Floats  # for each dimension from 1, the clearest over the sizes
    widest: Floats  # the median variances of the largest balls, unscaled


def variances_of(covariance: Floats) -> Floats:
    values = dense_eigenpairs(covariance, min(len(covariance), VARIANCES)).values
    return np.pad(np.where(values > 0, values, 0.0), (0, VARIANCES - len(values)))


def ball_spectra(patches: Patches, geodesics: Floats, execution: Execution) -> Spectra:
    count, ends = len(patches.sizes), patches.sizes.cumsum()
    middles = np.searchsorted(ends, spread(int(ends[-1]), BALLS), "right")
    nearest = np.argsort(geodesics[middles], kind="stable")
    sizes, spectra = [], []
    gaps, widest = np.zeros(VARIANCES - 1), np.zeros(VARIANCES)
    for taken in sorted({(count + share // 2) // share for share in BALL_SHARES}):
        execution.report("dimension", 0)
        if (size := taken * float(ends[-1]) / count) < LEAST_BALL:
            continue
        each = np.array([variances_of(pooled(patches, ball[:taken])) for ball in nearest])
        widest = np.sort(each, 0)[len(each) // 2]
        shares = np.sort(quotient(each, each[:, :1], 0.0), 0)[len(each) // 2]
        own = shares[:-1] / (shares[1:] + FLOOR) / (1 + CHANCE_NODES / size)
        own[int(size) // 3 :] = 0  # a ball needs a few nodes for each axis
        gaps = np.maximum(gaps, own)
        sizes.append(size)
        spectra.append(shares)
    return Spectra(np.array(sizes), np.array(spectra).reshape(-1, VARIANCES), gaps, widest)


def clear_dimension(spectra: Spectra) -> int:
    """Give 0 if no dimension stands out."""
    clear = np.flatnonzero(spectra.gaps >= CLEAR_GAP)
    return int(clear[0]) + 1 if len(clear) else 0


def unrolls_to_a_line(geodesics: Floats, execution: Execution) -> bool:
    if len(geodesics) < LEAST_PATCHES:
        return False
    first, second = principal_axes(geodesics, 2, execution).eigenvalues
    return bool(first > UNROLLED_GAP * (second + FLOOR * first))


def has_short_tails(axes: Floats) -> bool:
    """Compare two percentiles of the Mahalanobis distance with Wilson and Hilferty's formula."""
    n, dimension = axes.shape
    squares = np.square(axes - column_means(axes))
    radii = np.sort(ordered_sum(quotient(squares, column_means(squares), 0.0)))
    a = 2 / (9 * dimension)
    root, margin = 1 + NORMAL_90 * math.sqrt(a) / (1 - a), max(1 - SHORTER_TAILS / math.sqrt(n), 0)
    return bool(radii[9 * n // 10] < root * root * root * (margin * margin) * radii[n // 2])


def is_cloud(
    dimension: int,
    patches: Patches,
    spectra: Spectra,
    coordinates: Floats,
    of_rows: Indices,
    columns: int,
) -> bool:
    """Tell whether the data is straight, and thins out from its centre as Gaussian noise does.

    Rows count with their duplicates here.
    """
    covariance = pooled(patches, np.arange(len(patches.sizes)))
    last, beyond = variances_of(covariance)[dimension - 1 : dimension + 1]
    most = min(BENT * spectra.widest[dimension], last / CLEAR_GAP)
    if dimension < columns and (beyond <= THIN * last or beyond > most):
        return False
    axes = product(coordinates, dense_eigenpairs(covariance, dimension).vectors.T)
    return not has_short_tails(axes[of_rows])
