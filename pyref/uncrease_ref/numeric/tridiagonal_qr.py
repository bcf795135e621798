"""Implicit QR with Wilkinson's shift (Golub and Van Loan, section 8.3).

The native core leaves this step to Eigen. Where the textbook leaves a choice (the deflation test,
the form of the hypotenuse, the signs of a rotation, the final sort), this makes the same one.
"""

import math
import sys

import numpy as np

from uncrease_ref.numeric.arrays import Floats

STEPS_PER_ROW = 30  # Eigen's iteration limit


def givens(a: float, b: float) -> tuple[float, float]:
    """Return (c, s) with s a + c b = 0 and c a - s b > 0, for b other than 0."""
    if a == 0:
        return 0.0, math.copysign(1.0, -b)
    if abs(a) > abs(b):
        ratio = b / a
        c = 1 / math.copysign(math.sqrt(1 + ratio * ratio), a)
        return c, -ratio * c
    ratio = a / b
    s = -1 / math.copysign(math.sqrt(1 + ratio * ratio), b)
    return -ratio * s, s


def wilkinson_shift(above: float, between: float, last: float) -> float:
    """Return the eigenvalue of the trailing 2x2 block that is nearer to its last entry."""
    half_gap = (above - last) * 0.5
    if half_gap == 0:
        return last - abs(between)
    small, large = sorted((abs(half_gap), abs(between)))
    ratio = small / large
    denominator = half_gap + math.copysign(large * math.sqrt(1 + ratio * ratio), half_gap)
    square = between * between
    return last - (square / denominator if square else between / (denominator / between))


def chase_bulge(d: list[float], e: list[float], vectors: Floats, top: int, bottom: int) -> None:
    lead = d[top] - wilkinson_shift(d[bottom - 1], e[bottom - 1], d[bottom])
    bulge = e[top]
    for k in range(top, bottom):
        if bulge == 0:
            return
        c, s = givens(lead, bulge)
        if k > top:
            e[k - 1] = c * e[k - 1] - s * bulge
        upper = (c * d[k] - s * e[k], c * e[k] - s * d[k + 1])
        lower = (s * d[k] + c * e[k], s * e[k] + c * d[k + 1])
        d[k] = c * upper[0] - s * upper[1]
        d[k + 1] = s * lower[0] + c * lower[1]
        lead = e[k] = c * lower[0] - s * lower[1]
        if k + 1 < bottom:
            bulge, e[k + 1] = -s * e[k + 1], c * e[k + 1]
        if (c, s) != (1, 0):
            first, second = vectors[k], vectors[k + 1]
            vectors[k], vectors[k + 1] = c * first - s * second, s * first + c * second


def negligible(between: float, above: float, below: float) -> bool:
    relative = between * 2.0**52
    return abs(between) < sys.float_info.min or relative * relative <= abs(above) + abs(below)


def tridiagonal_eigenpairs(diagonal: Floats, off_diagonal: Floats) -> tuple[Floats, Floats]:
    """Return the eigenvalues, ascending, and the eigenvectors as rows."""
    d, e = diagonal.tolist(), off_diagonal.tolist()
    n = len(d)
    vectors = np.eye(n)
    top, bottom = 0, n - 1
    for _ in range(STEPS_PER_ROW * n + 1):
        for i in range(top, bottom):
            if negligible(e[i], d[i], d[i + 1]):
                e[i] = 0.0
        while bottom > 0 and e[bottom - 1] == 0:
            bottom -= 1
        if bottom == 0:
            break
        top = bottom - 1
        while top > 0 and e[top - 1] != 0:
            top -= 1
        chase_bulge(d, e, vectors, top, bottom)
    else:
        raise RuntimeError("the eigensolver did not converge")

    order = list(range(n))
    for i in range(n - 1):  # selection sort, which decides the order of equal eigenvalues
        least = min(range(i, n), key=lambda j: d[order[j]])
        order[i], order[least] = order[least], order[i]
    return np.array(d)[order], vectors[order]
