"""SO(n). The coordinates of a skew matrix are its entries above the diagonal, row by row.

For a rotation M, the singular values of I + M are 2 cos(angle / 2), twice per plane. They tell
angles near pi apart, which the eigenvalues of M + M' cannot.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Mask
from uncrease_ref.numeric.elementary import portable_atan2
from uncrease_ref.numeric.jacobi import orthogonalise_rows
from uncrease_ref.numeric.small_matrices import extend_basis, transposed
from uncrease_ref.numeric.sums import dot, norm, product, quotient, squared_norm
from uncrease_ref.spaces.manifolds.geometry import Geometry, flat
from uncrease_ref.spaces.manifolds.orthonormal import (
    follow_geodesic,
    orthonormality_defects,
    polar_factor,
    reorthonormalise,
)


def is_reflection(matrices: Floats) -> Mask:
    """Test the determinant's sign, which any method gets right for a nearly orthogonal matrix."""
    negative: Mask = np.linalg.det(np.clip(matrices, -2, 2)) < 0
    return negative


class Planes(NamedTuple):
    """The directions v of a rotation, with 2 cos and 2 sin of half the angle that turns each."""

    directions: Floats
    cosines: Floats
    sines: Floats
    angles: Floats


def count_away_from_pi(cosines: Floats) -> int:
    """Count the descending cosines whose angles are not near pi.

    The cut is at the widest gap below 1/4, so it never separates the two directions of a plane.
    """
    gaps = np.minimum(np.append(0.25, cosines), 0.25) - np.append(cosines, 0.0)
    return len(cosines) - 2 * int(gaps[::-2].argmax())


def logarithm(rotation: Floats, planes: Planes) -> Floats:
    skew = (rotation - rotation.T) / 2
    order = np.argsort(-planes.cosines, kind="stable")
    directions, cosines, sines, angles = (part[order] for part in planes)
    ordinary = count_away_from_pi(cosines)

    # The log takes v to angle / sin(angle) times v skew.
    basis, rest = directions[:ordinary], directions[ordinary:]
    images = product(basis, skew) * quotient(angles, sines * cosines / 2, 1)[:ordinary, None]
    # Near pi that quotient is mostly noise, so planes (u, w) are paired up one by one. At pi any
    # partner w will do.
    while len(basis) < len(rotation):
        basis = extend_basis(basis, rest)
        basis = extend_basis(basis, rest, dot(skew.T, basis[-1]), 2.0**-96)
        u, w = basis[-2:]
        turned = dot(rotation.T, u)
        angle = portable_atan2(np.abs(dot(turned, w)), dot(turned, u))
        images = np.vstack([images, angle * w, -angle * u])
    return product(basis.T, images)


class Rotations(Geometry):
    def __init__(self, n: int) -> None:
        self.n = n
        self.name = f"SO({n})"
        self.point_size = n * n
        self.tangent_size = n * (n - 1) // 2

    def square(self, rows: Floats) -> Floats:
        return rows.reshape(-1, self.n, self.n)

    def defects(self, points: Floats) -> list[str]:
        reasons = orthonormality_defects(transposed(self.square(points)))
        return [
            reason or ("its determinant is -1, so it is a reflection" if mirrored else "")
            for reason, mirrored in zip(reasons, is_reflection(self.square(points)), strict=True)
        ]

    def project(self, values: Floats) -> tuple[Floats, Mask]:
        nearest, single = polar_factor(self.square(values))
        mirrored = is_reflection(nearest)
        nearest[mirrored] = polar_factor(self.square(values)[mirrored], mirrored=True)[0]
        return flat(nearest), single

    def encode(self, points: Floats) -> Floats:
        return flat(reorthonormalise(reorthonormalise(self.square(points))))

    def decode(self, encoded: Floats) -> Floats:
        return encoded

    def decompose(self, bases: Floats, others: Floats) -> tuple[Floats, Planes]:
        """Return M = base' other for each pair, and its planes."""
        relatives = product(transposed(self.square(bases)), self.square(others))
        rotated = orthogonalise_rows(relatives + np.eye(self.n), np.eye(self.n))
        sums, directions = rotated[..., : self.n], rotated[..., self.n :]
        cosines, sines = norm(sums), norm(sums - 2 * directions)
        return relatives, Planes(directions, cosines, sines, 2 * portable_atan2(sines, cosines))

    def squared_distances(self, bases: Floats, others: Floats) -> Floats:
        return squared_norm(self.decompose(bases, others)[1].angles) / 2

    def logs(self, bases: Floats, others: Floats) -> Floats:
        relatives, planes = self.decompose(bases, others)
        logs = [logarithm(m, Planes(*parts)) for m, *parts in zip(relatives, *planes, strict=True)]
        return self.to_coordinates(bases, np.array(logs))[0]

    def exps(self, bases: Floats, coordinates: Floats) -> Floats:
        steps = follow_geodesic(self.square(self.to_tangents(bases, coordinates)), np.eye(self.n))
        return flat(reorthonormalise(product(self.square(bases), steps)))

    def to_tangents(self, encoded: Floats, coordinates: Floats) -> Floats:
        r, c = np.triu_indices(self.n, 1)
        tangents = np.zeros((len(coordinates), self.n, self.n))
        tangents[:, r, c], tangents[:, c, r] = coordinates, -coordinates
        return flat(tangents)

    def to_coordinates(self, encoded: Floats, tangents: Floats) -> tuple[Floats, Floats]:
        r, c = np.triu_indices(self.n, 1)
        half = self.square(tangents) / 2
        return half[:, r, c] - half[:, c, r], np.abs(half + transposed(half)).max((1, 2))
