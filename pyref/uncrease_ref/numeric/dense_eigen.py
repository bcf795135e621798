"""All eigenpairs of a small symmetric matrix: Householder reduction, then QR iteration."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.scaling import unit_scale
from uncrease_ref.numeric.sums import dot, largest_magnitude
from uncrease_ref.numeric.tridiagonal_qr import tridiagonal_eigenpairs


class Eigenpairs(NamedTuple):
    """Eigenvalues in descending order, and one unit eigenvector per row."""

    values: Floats
    vectors: Floats


class Tridiagonal(NamedTuple):
    """A = Q T Q', where Q is the product of the reflections I - beta v v'."""

    diagonal: Floats
    off_diagonal: Floats
    reflectors: list[tuple[float, Floats]]  # v acts on the last len(v) coordinates


def tridiagonalise(a: Floats) -> Tridiagonal:
    n = len(a)
    off_diagonal, reflectors = np.zeros(n - 1), []
    for k in range(n - 1):
        v, block = a[k, k + 1 :].copy(), a[k + 1 :, k + 1 :]
        tail = float(dot(v[1:], v[1:]))
        off_diagonal[k] = v[0]
        # Entries are at most 1, so such a tail is negligible. Skip it, since beta could overflow.
        if tail <= 2.0**-200:
            continue
        norm = math.sqrt(v[0] * v[0] + tail)
        off_diagonal[k] = -norm if v[0] > 0 else norm
        v[0] -= off_diagonal[k]
        beta = 2 / (v[0] * v[0] + tail)
        reflectors.append((beta, v))

        # The trailing block becomes A - v w' - w v', with p = beta A v, w = p - (beta p.v / 2) v.
        w = dot(block, v) * beta
        w -= beta * dot(w, v) / 2 * v
        block -= np.outer(v, w) + np.outer(w, v)
    return Tridiagonal(a.diagonal(), off_diagonal, reflectors)


def reflect_back(t: Tridiagonal, vectors: Floats) -> None:
    for beta, v in reversed(t.reflectors):
        tails = vectors[:, -len(v) :]
        tails -= np.outer(beta * dot(tails, v), v)


def dense_eigenpairs(matrix: Floats, count: int) -> Eigenpairs:
    """Return the `count` algebraically largest pairs of an exactly symmetric matrix."""
    if count == 0:
        return Eigenpairs(np.zeros(0), np.zeros((0, len(matrix))))
    scale = unit_scale(largest_magnitude(matrix))  # the deflation test assumes entries near 1
    t = tridiagonalise(matrix * scale)
    values, vectors = tridiagonal_eigenpairs(t.diagonal, t.off_diagonal)
    vectors = vectors[::-1][:count].copy()
    reflect_back(t, vectors)
    return Eigenpairs(values[::-1][:count] / scale, vectors)
