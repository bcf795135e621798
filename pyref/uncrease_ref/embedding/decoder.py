"""The basis and roughness penalty of a smooth map from a chart's coordinates."""

import math

import numpy as np

from uncrease_ref.embedding.charts import Chart
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.elementary import portable_sincos
from uncrease_ref.numeric.sums import product

KNOTS = 8  # splines per coordinate
DEGREE = 4  # of the polynomials on the sphere
LINEAR_TERMS = 4  # 1, x, y and z


def splines(coordinate: Floats, cyclic: bool, knots: int) -> Floats:
    intervals = knots if cyclic else knots - 3
    position = (coordinate if cyclic else coordinate + 0.5) * intervals
    interval = np.minimum(position.astype(np.int64), intervals - 1)
    u = position - interval

    def outer(t: Floats) -> Floats:
        return t * t * t / 6

    def inner(t: Floats) -> Floats:
        return (t * t * (3 * t - 6) + 4) / 6

    values = np.zeros((len(u), knots))
    for i, weight in enumerate([outer(1 - u), inner(u), inner(1 - u), outer(u)]):
        values[np.arange(len(u)), (interval + i) % knots] = weight
    return values


def roughness(cyclic: bool, knots: int) -> Floats:
    unit = np.eye(knots)
    differences = unit - 2 * np.roll(unit, 1, axis=1) + np.roll(unit, 2, axis=1)
    kept = differences if cyclic else differences[:-2]
    return product(kept.T, kept)


def sphere_terms(latitude: Floats, longitude: Floats) -> Floats:
    """Return x^a y^b z^c with c at most 1, by degree. On the sphere these span all polynomials."""
    z, ring = portable_sincos(latitude)
    sine, cosine = portable_sincos(longitude)
    xs, ys = [np.ones(len(z))], [np.ones(len(z))]
    for _ in range(DEGREE):
        xs.append(xs[-1] * (ring * cosine))
        ys.append(ys[-1] * (ring * sine))
    terms = []
    for degree in range(DEGREE + 1):
        terms += [xs[a] * ys[degree - a] for a in range(degree + 1)]
        terms += [xs[a] * ys[degree - 1 - a] * z for a in range(degree)]
    return np.column_stack(terms)


class Decoder:
    """A penalised spline basis (P-splines): cubic B-splines with a second-difference penalty.

    Each coordinate has 8, or more if it is the first, and phases are cyclic. Two coordinates use a
    tensor product; otherwise the model is additive. The sphere uses polynomials up to degree 4,
    with a ridge penalty above degree 1.
    """

    penalty: Floats
    null_dimension: int

    def __init__(self, chart: Chart, first_knots: int) -> None:
        self.chart = chart
        kind, dim = chart
        self.cyclic = [kind == "torus" or (kind == "periodic" and c == 0) for c in range(dim)]
        self.knots = [first_knots] + [KNOTS] * (dim - 1)
        blocks = list(map(roughness, self.cyclic, self.knots))
        if kind == "sphere":
            self.penalty = np.diag((np.arange((DEGREE + 1) ** 2) >= LINEAR_TERMS) * 1.0)
            self.null_dimension = LINEAR_TERMS
        elif dim == 2:
            first, second = map(np.eye, self.knots)
            self.penalty = np.add(np.kron(blocks[0], second), np.kron(first, blocks[1]))
            self.null_dimension = math.prod(1 if cyclic else 2 for cyclic in self.cyclic)
        else:
            # Each coordinate's splines add up to 1, so all but the first coordinate drop one.
            size = first_knots + (dim - 1) * (KNOTS - 1)
            self.penalty = np.zeros((size, size))
            for c, block in enumerate(blocks):
                skip, end = min(c, 1), first_knots + c * (KNOTS - 1)
                own = slice(end - len(block) + skip, end)
                self.penalty[own, own] = block[skip:, skip:]
            self.null_dimension = 1 + self.cyclic.count(False)

    def basis(self, coordinates: Floats) -> Floats:
        """Return one row of basis functions per row of coordinates."""
        if self.chart.kind == "sphere":
            return sphere_terms(*coordinates.T)
        parts = list(map(splines, coordinates.T, self.cyclic, self.knots))
        if self.chart.dim == 2:
            return (parts[0][:, :, None] * parts[1][:, None, :]).reshape(len(coordinates), -1)
        return np.hstack([parts[0], *(part[:, 1:] for part in parts[1:])])
