"""The result of a nearest-neighbour search.

Points are compared by their reduced distance (`rdist`), which grows with the distance and is
cheaper to compute: the squared distance, except where the distance is a plain sum or is given.
Ties go to the lowest index.
"""

from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats, Indices


class Neighbors(NamedTuple):
    """For each query, its k nearest points, nearest first."""

    indices: Indices
    rdists: Floats
