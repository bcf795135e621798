"""The interface that each manifold implements.

Computations use encoded points, such as a quaternion or a Cholesky factor. Tangents are given by
coordinates whose Euclidean norm is their length. Every argument is a matrix with one flattened item
per row, and a single row is paired with every row of the other.
"""

from abc import ABC, abstractmethod

import numpy as np

from uncrease_ref.numeric.arrays import Dense, Floats, Mask, row_blocks
from uncrease_ref.numeric.checks import check_finite

# The tolerance on a point's entries: five decimals, or float32 after a few operations.
OFF_MANIFOLD = 1e-5


def flat(stack: Floats) -> Floats:
    return stack.reshape(len(stack), stack.shape[1] * stack.shape[2])


class Geometry(ABC):
    name: str
    point_size: int
    tangent_size: int
    bending = 0.0  # minus the least sectional curvature, or 0 if that is not negative
    longest_step = 1e5  # keeps angles within the domain of portable_sincos

    @abstractmethod
    def defects(self, points: Floats) -> list[str]:
        """Explain why each finite row is not a valid point, with "" for one that is."""

    @abstractmethod
    def project(self, values: Floats) -> tuple[Floats, Mask]:
        """Return the nearest points, and whether each row has a single one."""

    @abstractmethod
    def encode(self, points: Floats) -> Floats: ...

    @abstractmethod
    def decode(self, encoded: Floats) -> Floats: ...

    @abstractmethod
    def squared_distances(self, bases: Floats, others: Floats) -> Floats: ...

    @abstractmethod
    def logs(self, bases: Floats, others: Floats) -> Floats: ...

    @abstractmethod
    def exps(self, bases: Floats, coordinates: Floats) -> Floats:
        """Return the encoded points reached from the bases along the tangent coordinates."""

    @abstractmethod
    def to_tangents(self, encoded: Floats, coordinates: Floats) -> Floats: ...

    @abstractmethod
    def to_coordinates(self, encoded: Floats, tangents: Floats) -> tuple[Floats, Floats]:
        """Return the coordinates, and the largest entry of each dropped non-tangent component."""

    @property
    def encoded_size(self) -> int:
        return int(self.encode(np.zeros((0, self.point_size))).shape[1])

    def check_size(self, name: str, X: Dense) -> None:
        if X.shape[1] != self.point_size:
            raise ValueError(
                f"{name} has {X.shape[1]} values per sample, but a point of {self.name} has"
                f" {self.point_size}"
            )

    def check_points(self, name: str, X: Dense) -> None:
        check_finite(name, X)
        self.check_size(name, X)
        for rows in row_blocks(*X.shape):
            for row, reason in enumerate(self.defects(np.asarray(X[rows], np.float64)), rows.start):
                if reason:
                    raise ValueError(
                        f"sample {row} of {name} is not a point of {self.name}: {reason}"
                    )


def step_damping(bending: float, squares: Floats) -> Floats:
    """Return the factor by which a sample damps a step towards the mean.

    Under negative curvature, distant samples make a full step overshoot by up to x coth x, with x =
    distance * sqrt(bending). Damping within a factor 2 of that is stable, so near samples need
    none.
    """
    return np.maximum(1.0, 0.6 * np.sqrt(1 + bending * squares))


def all_pairs(bases: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Pair each of the others, in turn, with all bases."""
    return np.tile(bases, (len(others), 1)), np.repeat(others, len(bases), axis=0)
