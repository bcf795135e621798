"""Finds the planes in which the data forms circles. Here each row of a matrix is one axis."""

import math
from itertools import combinations

import numpy as np

from uncrease_ref.embedding.pca import centred, principal_components
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.dense_eigen import dense_eigenpairs
from uncrease_ref.numeric.small_matrices import cholesky, solve_lower
from uncrease_ref.numeric.sums import (
    cross_product,
    norm,
    ordered_sum,
    product,
    quotient,
    squared_norm,
)

HARMONICS = 7  # Fourier orders removed along with each circle


def standardised(axes: Floats) -> tuple[Floats, Floats]:
    """Return each row mean 0 and variance 1, unless it is constant; and the variances."""
    rows = centred(axes.T).T
    variances = squared_norm(rows) / rows.shape[1]
    return rows / np.where(variances > 0, np.sqrt(variances), 1.0)[:, None], variances


def least_variance_form(z: Floats) -> Floats:
    """Find the traceless quadratic form that varies least over the points.

    On a torus it is constant, and a multiple of the identity on the plane of each circle.
    """
    g, n = z.shape
    a, b = np.triu_indices(g, 1)
    terms = centred(np.vstack([z * z - squared_norm(z.T) / g, z[a] * z[b] * math.sqrt(2)]).T)
    scatter = cross_product(terms, terms)
    scatter[:g, :g] += n  # penalise the identity, a trivial solution
    least = dense_eigenpairs(scatter, len(scatter)).vectors[-1]
    form = np.diag(least[:g])
    form[a, b] = form[b, a] = least[g:] / math.sqrt(2)
    return form


def leading_plane(axes: Floats, circles: int) -> Floats:
    """Find the plane of the leading circle.

    Only circles of similar size mix, so axes under a third of the top variance are left out; a
    harmonic has a ninth.
    """
    z, variances = standardised(axes[: 2 * circles])
    g = 2
    while g < 2 * circles and 3 * variances[g + 1] > variances[0]:
        g += 2
    if g == 2:
        return axes[:2]
    v, vectors = dense_eigenpairs(least_variance_form(z[:g]), g)

    def variance(plane: Floats) -> Floats:
        return ordered_sum((plane * plane * variances[:g]).ravel())

    # Take the better separated end of the spectrum or, with two circles, the larger circle.
    top = variance(vectors[:2]) >= variance(vectors[2:]) if g == 4 else v[1] - v[2] >= v[-3] - v[-2]
    return product(vectors[:2] if top else vectors[-2:], z[:g])


def without_harmonics(axes: Floats, plane: Floats) -> Floats:
    """Regress out a Fourier series in the plane's angle, and return the residual's PCA."""
    radius = norm(plane.T)
    cosine, sine = quotient(plane[0], radius, 1), quotient(plane[1], radius, 0)
    series = [np.ones(len(radius)), cosine, sine]
    for _ in range(HARMONICS - 1):
        c, s = series[-2:]
        series += [c * cosine - s * sine, s * cosine + c * sine]
    waves = np.array(series)
    basis = solve_lower(cholesky(cross_product(waves.T, waves.T), 1e-10), waves).T
    rest = axes.T - product(basis, cross_product(basis, axes.T))
    return principal_components(rest, len(axes)).T


def roundest_pair(axes: Floats) -> list[int]:
    """Choose axes 0 and 1, unless another pair is clearly a better circle, as on a long tube."""
    z = standardised(axes)[0]

    def radial_error(a: int, b: int) -> float:  # 0 on a circle, 0.4 on a filled square
        return float(squared_norm((z[a] * z[a] + z[b] * z[b]) / 2 - 1) / z.shape[1])

    least, a, b = min((radial_error(a, b), a, b) for a, b in combinations(range(len(axes)), 2))
    return [a, b] if least < min(radial_error(0, 1) / 2, 0.1) else [0, 1]


def separate_circles(axes: Floats, count: int) -> list[Floats]:
    """Return the plane of each circle of a torus."""
    planes = [leading_plane(axes, count)]
    for left in range(count - 1, 0, -1):
        axes = without_harmonics(axes, planes[-1])
        planes.append(leading_plane(axes, left))
    return planes
