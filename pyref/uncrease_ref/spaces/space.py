"""What the rows of a matrix mean."""

from typing import NamedTuple

FLAT_KINDS = ("euclidean", "cosine", "manhattan", "precomputed")


class Space(NamedTuple):
    """One of FLAT_KINDS, or "rotations", "spd", "grassmannian" or "poincare" with its sizes."""

    kind: str = "euclidean"
    n: int = 0
    k: int = 0

    @property
    def is_manifold(self) -> bool:
        return self.kind not in FLAT_KINDS


EUCLIDEAN = Space()
