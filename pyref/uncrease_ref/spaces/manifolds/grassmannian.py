"""The Grassmannian.

Encoded points and tangent coordinates are transposed, so they are k x n.

With C = Q P' and R = Q - C P, rotating the rows of [C | R] until C is orthogonal leaves the cosines
of the principal angles as the lengths in C, and their sines as those in R. Having both keeps the
angles accurate near 0 and near pi/2.
"""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Mask
from uncrease_ref.numeric.elementary import portable_atan2
from uncrease_ref.numeric.jacobi import orthogonalise_rows
from uncrease_ref.numeric.small_matrices import extend_basis, row_products, transposed
from uncrease_ref.numeric.sums import norm, product, quotient, squared_norm
from uncrease_ref.spaces.manifolds.geometry import Geometry, flat
from uncrease_ref.spaces.manifolds.orthonormal import (
    follow_geodesic,
    orthonormality_defects,
    polar_factor,
    reorthonormalise,
)


def split(rows: Floats, bases: Floats) -> tuple[Floats, Floats]:
    """Return the components of the rows along the bases, and the remainders."""
    along = row_products(rows, bases)
    return along, rows - product(along, bases)


class Subspaces(Geometry):
    def __init__(self, n: int, k: int) -> None:
        self.n, self.k = n, k
        self.name = f"Grassmannian({n}, {k})"
        self.point_size = self.tangent_size = n * k

    def wide(self, rows: Floats) -> Floats:
        return rows.reshape(-1, self.k, self.n)

    def widened(self, rows: Floats) -> Floats:
        return transposed(rows.reshape(-1, self.n, self.k))

    def defects(self, points: Floats) -> list[str]:
        return orthonormality_defects(self.widened(points))

    def project(self, values: Floats) -> tuple[Floats, Mask]:
        nearest, single = polar_factor(self.widened(values))
        return self.decode(nearest), single

    def encode(self, points: Floats) -> Floats:
        return flat(reorthonormalise(reorthonormalise(self.widened(points))))

    def decode(self, encoded: Floats) -> Floats:
        return flat(transposed(self.wide(encoded)))

    def decompose(self, bases: Floats, others: Floats) -> tuple[Floats, Floats]:
        rotated = orthogonalise_rows(*split(self.wide(others), self.wide(bases)))
        return rotated[..., : self.k], rotated[..., self.k :]

    def squared_distances(self, bases: Floats, others: Floats) -> Floats:
        along, rest = self.decompose(bases, others)
        return squared_norm(portable_atan2(norm(rest), norm(along)))

    def logs(self, bases: Floats, others: Floats) -> Floats:
        along, rest = self.decompose(bases, others)
        cosines, sines = norm(along), norm(rest)
        velocities = quotient(portable_atan2(sines, cosines), sines, 1)[..., None] * rest
        right_angles = cosines <= 2.0**-90
        directions = quotient(along, np.where(right_angles, 0.0, cosines)[..., None], 0)
        for i, j in np.argwhere(right_angles):  # any unused direction is a shortest path
            directions[i, j] = extend_basis(directions[i], np.eye(self.k))[-1]
        return flat(product(transposed(directions), velocities))

    def exps(self, bases: Floats, coordinates: Floats) -> Floats:
        velocities = split(self.wide(coordinates), self.wide(bases))[1]
        return flat(reorthonormalise(follow_geodesic(velocities, self.wide(bases))))

    def to_tangents(self, encoded: Floats, coordinates: Floats) -> Floats:
        return self.decode(coordinates)

    def to_coordinates(self, encoded: Floats, tangents: Floats) -> tuple[Floats, Floats]:
        along, rest = split(self.widened(tangents), self.wide(encoded))
        return flat(rest), np.abs(along).max((1, 2))
