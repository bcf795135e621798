"""Linear algebra on small matrices, and on stacks of them."""

import math

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.sums import dot, product


def transposed(matrices: Floats) -> Floats:
    return matrices.swapaxes(-1, -2)


def symmetrised(matrices: Floats) -> Floats:
    return (matrices + transposed(matrices)) / 2


def row_products(left: Floats, right: Floats) -> Floats:
    return product(left, transposed(right))


def solve_lower(lower: Floats, right: Floats) -> Floats:
    """Solve lower X = right by forward substitution. A zero on the diagonal leaves a zero row."""
    result = np.zeros((*np.broadcast_shapes(lower.shape[:-2], right.shape[:-2]), *right.shape[-2:]))
    for r in range(lower.shape[-1]):
        known = dot(lower[..., r, None, :r], transposed(result[..., :r, :]))
        pivot = lower[..., r, r, None]
        np.divide(right[..., r, :] - known, pivot, out=result[..., r, :], where=pivot != 0)
    return result


def cholesky(matrices: Floats, tolerance: float) -> Floats:
    """Return Cholesky factors. A pivot <= `tolerance` times its diagonal leaves a zero column."""
    lower = np.zeros(matrices.shape)
    for c in range(matrices.shape[-1]):
        rest = matrices[..., c:, c] - dot(lower[..., c:, :c], lower[..., c, None, :c])
        usable = rest[..., :1] > tolerance * np.abs(matrices[..., c, c, None])
        root = np.sqrt(np.where(usable, rest[..., :1], 1.0))
        column = np.concatenate([root, rest[..., 1:] / root], axis=-1)
        lower[..., c:, c] = np.where(usable, column, 0.0)
    return lower


def remove_span(vector: Floats, basis: Floats) -> Floats:
    """Project out the span of an orthonormal basis, twice for accuracy."""
    for _ in range(2):
        vector = vector - dot(basis.T, dot(basis, vector))
    return vector


def extend_basis(
    basis: Floats, candidates: Floats, vector: Floats | None = None, least_square: float = 0.0
) -> Floats:
    """Orthonormalise `vector` against the basis and append it.

    If its squared residual is at most `least_square`, use a candidate instead. The candidates are
    orthonormal and span more than the basis, so their squared residuals add up to at least 1, and
    one of them is long enough.
    """
    choices = [] if vector is None else [(vector, least_square)]
    for choice, least in choices + [(row, 0.5 / len(candidates)) for row in candidates]:
        rest = remove_span(choice, basis)
        if dot(rest, rest) > least:
            return np.vstack([basis, rest / math.sqrt(dot(rest, rest))])
    return basis


def orthonormal_rows(rows: Floats) -> Floats:
    """Run Gram-Schmidt. A row that depends on those before it is replaced by a coordinate axis."""
    basis, axes = rows[:0], np.eye(rows.shape[1])
    for row in rows:
        basis = extend_basis(basis, axes, row, 2.0**-80)
    return basis
