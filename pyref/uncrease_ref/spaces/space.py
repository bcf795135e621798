"""What the rows of a matrix mean."""

from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats

MANIFOLD_KINDS = ("rotations", "spd", "grassmannian", "poincare", "sphere")


class Space(NamedTuple):
    """A flat metric, "precomputed", or a manifold with its sizes.

    A flat space with n above 0 takes only rows of n columns.
    """

    kind: str = "euclidean"
    n: int = 0
    k: int = 0
    divisors: Floats | None = None  # one per column, applied inside the distance
    ignore_missing: bool = False  # whether NaN marks a missing cell

    @property
    def is_manifold(self) -> bool:
        return self.kind in MANIFOLD_KINDS


EUCLIDEAN = Space()
