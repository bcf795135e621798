"""Singular value decompositions of many small matrices, by one-sided Jacobi rotations.

Small singular values come out accurately, which the manifolds need near 0, near pi and when SPD
matrices are ill-conditioned.
"""

import functools

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.sums import dot

MAX_SWEEPS = 60  # convergence is quadratic, and takes about ten at size 100


@functools.cache
def tournament(rows: int) -> list[tuple[Indices, Indices]]:
    """Return a round-robin schedule: every pair of rows once, in rounds of disjoint pairs."""
    rounds = rows - 1 + rows % 2
    pair = np.arange(rows % 2, (rounds + 1) // 2)
    schedule = []
    for start in range(rounds):
        up = (start + pair) % rounds
        down = np.where(pair == 0, rounds, (start - pair) % rounds)
        schedule.append((np.minimum(up, down), np.maximum(up, down)))
    return schedule


def sweep(stack: Floats, length: int) -> bool:
    tolerance = (length + 2) * 2.0**-52
    rotated = False
    for upper, lower in tournament(stack.shape[1]):
        a, b = stack[:, upper], stack[:, lower]
        x, y = a[..., :length], b[..., :length]
        aa, bb, ab = dot(x, x), dot(y, y), dot(x, y)
        # Skip rows that are zero up to rounding, which would otherwise keep shrinking.
        needed = (np.minimum(aa, bb) > 2.0**-200) & (ab * ab > tolerance * tolerance * (aa * bb))
        if not needed.any():
            continue
        rotated = True
        half_gap = (bb - aa) * 0.5
        adjacent = np.abs(half_gap) + np.sqrt(half_gap * half_gap + ab * ab)
        inverse = 1 / np.sqrt(np.where(needed, adjacent * adjacent + ab * ab, 1.0))
        cosine = np.where(needed, adjacent * inverse, 1.0)[..., None]
        sine = np.where(needed, np.where(half_gap < 0, -ab, ab) * inverse, 0.0)[..., None]
        stack[:, upper], stack[:, lower] = cosine * a - sine * b, sine * a + cosine * b
    return rotated


def orthogonalise_rows(first: Floats, *along: Floats) -> Floats:
    """Rotate the rows of each matrix of `first` until they are orthogonal.

    The same rotations are applied to the `along` stacks, and all are returned side by side. Entries
    should be within a factor 2^90 of 1.
    """
    parts = [np.broadcast_to(part, (*first.shape[:2], part.shape[-1])) for part in along]
    stack = np.concatenate([first, *parts], axis=2)
    for _ in range(MAX_SWEEPS):
        if not sweep(stack, first.shape[2]):
            break
    # Adding 0.0 clears negative zeros, the only trace of identity rotations made for other
    # matrices.
    return stack + 0.0
