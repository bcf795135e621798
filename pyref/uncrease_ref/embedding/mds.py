"""Classical multidimensional scaling (MDS): the principal axes of a distance matrix."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_not_empty, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import safe_scale, unscale, unscale_squares
from uncrease_ref.numeric.small_matrices import symmetrised
from uncrease_ref.numeric.sums import column_means, dot, largest_magnitude, ordered_sum, product
from uncrease_ref.numeric.top_eigen import largest_eigenpairs
from uncrease_ref.search.precomputed_index import check_distance_matrix


class Mds(NamedTuple):
    """What ``classical_mds`` returns.

    Both parts are zero for an axis whose eigenvalue is not above 1e-9 of the largest.

    Attributes
    ----------
    coordinates : ndarray of shape (n, d)
        The coordinates of each point.
    eigenvalues : ndarray of shape (d,)
        Descending.
    """

    coordinates: Floats
    eigenvalues: Floats


class Axes(NamedTuple):
    row_means: Floats  # of the squared distances
    eigenvalues: Floats
    vectors: Floats  # one row per axis found, centred, with largest magnitude 1
    spreads: Floats  # sqrt(v' B v) per axis found: sqrt(eigenvalue) times the vector's norm
    coordinates: Floats


def double_centre(distances: Floats) -> tuple[Floats, Floats]:
    """Return B = -1/2 (D^2 - row means - column means + grand mean), and the row means."""
    squares = symmetrised(distances * distances)
    row_means = ordered_sum(squares) / len(squares)
    grand_mean = ordered_sum(row_means) / len(squares)
    return -0.5 * ((squares - (row_means[:, None] + row_means)) + grand_mean), row_means


def count_axes(eigenvalues: Floats) -> int:
    """Count the descending eigenvalues above 1e-9 of the first; smaller ones are rounding noise."""
    return int(((eigenvalues > 0) & (eigenvalues > 1e-9 * eigenvalues[:1])).sum())


def axis_sign(values: Floats) -> float:
    """Return the sign that makes the first entry above 1e-6 of the largest negative."""
    first = np.argmax(np.abs(values) > 1e-6 * largest_magnitude(values))
    return -1.0 if values[first] > 0 else 1.0


def principal_axes(distances: Floats, d: int, execution: Execution) -> Axes:
    execution.report("axes", 0)
    n = len(distances)
    b, row_means = double_centre(distances)
    pairs = largest_eigenpairs(b, min(d, n))
    found = count_axes(pairs.values)
    eigenvalues = np.zeros(d)
    eigenvalues[:found] = pairs.values[:found]

    vectors = pairs.vectors[:found].copy()
    for c, v in enumerate(vectors):
        # Centre the vector: the extension would multiply any offset by a whole squared distance.
        centred = v - ordered_sum(v) / n
        vectors[c] = centred / (axis_sign(centred) * largest_magnitude(centred))
    # Unlike sqrt(eigenvalue) times a unit vector, this form is exact for two points.
    spreads = np.sqrt(dot(vectors, product(vectors, b)))
    coordinates = np.zeros((n, d))
    coordinates[:, :found] = vectors.T * (spreads / dot(vectors, vectors))
    return Axes(row_means, eigenvalues, vectors, spreads, coordinates)


def residual_variance(distances: Floats, coordinates: Floats) -> Floats:
    """Return 1 - r^2 between the distances and those of the first 1..d coordinates."""
    n, d = coordinates.shape
    residuals = np.zeros(d)
    if n < 3:  # a single pair is matched exactly
        return residuals
    pairs = n * (n - 1) / 2
    mean = ordered_sum(np.array([ordered_sum(distances[a, :a]) for a in range(n)])) / pairs

    # Per row, over the rows before it: sums of u^2, then of w, w^2 and u w for each axis count,
    # where u and w are the given and the embedded distance less that mean.
    sums = np.zeros((n, 1 + 3 * d))
    for a in range(n):
        u = distances[a, :a, None] - mean
        w = np.sqrt(np.square(coordinates[a] - coordinates[:a]).cumsum(1)) - mean
        sums[a] = ordered_sum(np.hstack([u * u, w, w * w, u * w]), 0)
    moments = column_means(sums) * (n / pairs)
    noise_floor = 1e-24 * mean * mean  # a variance this small is rounding
    for c in range(d):
        variance = moments[1 + d + c] - moments[1 + c] * moments[1 + c]
        covariance = moments[1 + 2 * d + c]
        if moments[0] <= noise_floor or variance <= noise_floor:
            residuals[c] = 0 if moments[0] <= noise_floor and variance <= noise_floor else 1
        else:
            residuals[c] = max(0.0, 1 - covariance / moments[0] * (covariance / variance))
    return residuals


def classical_mds(distances: Floats, d: int, execution: Execution = DEFAULT) -> Mds:
    """Place points in d dimensions so that they keep these distances as well as they can."""
    check_range("d", d, 0)
    scale = safe_scale(check_distance_matrix("distances", distances))
    check_not_empty("distances", distances)
    axes = principal_axes(distances * scale, d, execution)
    return Mds(unscale(axes.coordinates, scale), unscale_squares(axes.eigenvalues, scale))
