"""Rounds rows to seven bits, which the core compares four to eight times as fast as float32.

A row is taken relative to an origin, and has a step size of its own. So the error of a distance is
about a two-hundredth of the rows' distances from the origin, however many columns they have.
Products of integers are exact in any order, so these distances can define a result.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.scaling import unit_scale
from uncrease_ref.numeric.sums import largest_magnitude
from uncrease_ref.spaces.rows import Rows

Singles = NDArray[np.float32]

MOST_COLUMNS = 4096
# The largest entry of a rounded row, and its greatest length. A product then fits into 16 bits.
LARGEST = 63
LONGEST = 181
# A row is first rounded to +-FINE, so that its norm is a sum of integers.
FINE = 511


class Rounded(NamedTuple):
    entries: NDArray[np.int8]
    units: Singles  # the size of one integer step
    squares: Singles  # the squared norms

    def take(self, rows: Indices) -> "Rounded":
        return Rounded(self.entries[rows], self.units[rows], self.squares[rows])

    def rdists(self, others: "Rounded") -> Singles:
        products = self.entries.astype(np.float32) @ others.entries.astype(np.float32).T
        units = 2 * self.units[:, None] * others.units
        rdists: Singles = (self.squares[:, None] + others.squares) - units * products
        return rdists


def can_round(rows: Rows) -> bool:
    """Tell whether the distances of these rows can be computed from rounded rows."""
    return (
        rows.metric.euclidean_rdists
        and not rows.has_missing
        and rows.source.shape[1] <= MOST_COLUMNS
    )


def rounding_scale(points: Floats, origin: Floats) -> float:
    """Return the power of two that brings the points' differences from the origin to about 1."""
    return min(unit_scale(largest_magnitude(points - origin)), 2.0**400)


def round_rows(differences: Floats, scale: float) -> Rounded:
    """Round the rows' differences from an origin. Their distances are multiplied by scale^2."""
    factors = FINE / np.maximum(np.abs(differences).max(1, initial=0), 2.0**-1000)
    fine = (differences * factors[:, None] + (FINE + 1.5)).astype(np.int64) - (FINE + 1)
    # Rounding adds at most half a step in each column to the length.
    length = LONGEST - math.sqrt(differences.shape[1]) / 2
    shrinks = np.minimum(length / np.sqrt(1 + (fine * fine).sum(1)), LARGEST / FINE)
    ratios = (65536 * shrinks).astype(np.int64)
    entries = (fine * ratios[:, None] + 32768) >> 16
    # Within these limits, float32 neither underflows nor overflows in a distance.
    units = np.clip(65536 / ratios / factors * scale, 2.0**-55, 2.0**45).astype(np.float32)
    squares = units * units * (entries * entries).sum(1).astype(np.float32)
    return Rounded(entries.astype(np.int8), units, squares)
