"""Flat space as a manifold, and the unit sphere. In both, a tangent is its own coordinates."""

import math

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Mask
from uncrease_ref.numeric.elementary import portable_atan2, portable_sincos
from uncrease_ref.numeric.scaling import unit_scales
from uncrease_ref.numeric.sums import dot, norm, quotient, squared_norm
from uncrease_ref.spaces.manifolds.geometry import OFF_MANIFOLD, Geometry


class Flat(Geometry):
    longest_step = 1e150  # has a finite square

    def __init__(self, n: int) -> None:
        self.name = f"Euclidean({n})"
        self.point_size = self.tangent_size = n

    def defects(self, points: Floats) -> list[str]:
        return [""] * len(points)

    def project(self, values: Floats) -> tuple[Floats, Mask]:
        return values.copy(), np.ones(len(values), np.bool_)

    def encode(self, points: Floats) -> Floats:
        return self.project(points)[0]

    def decode(self, encoded: Floats) -> Floats:
        return encoded.copy()

    def squared_distances(self, bases: Floats, others: Floats) -> Floats:
        return squared_norm(others - bases)

    def logs(self, bases: Floats, others: Floats) -> Floats:
        return others - bases

    def exps(self, bases: Floats, coordinates: Floats) -> Floats:
        return bases + coordinates

    def to_tangents(self, encoded: Floats, coordinates: Floats) -> Floats:
        return coordinates

    def to_coordinates(self, encoded: Floats, tangents: Floats) -> tuple[Floats, Floats]:
        return tangents, np.zeros(len(tangents))


def tangent_part(bases: Floats, vectors: Floats) -> Floats:
    return vectors - dot(bases, vectors)[:, None] * bases


def angles(bases: Floats, others: Floats) -> Floats:
    """Return the angle in a form that is accurate both near 0 and near pi (Kahan, 2006)."""
    return 2 * portable_atan2(norm(others - bases), norm(others + bases))


class UnitSphere(Flat):
    longest_step = Geometry.longest_step

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.name = f"Sphere({n})"

    def defects(self, points: Floats) -> list[str]:
        slack = OFF_MANIFOLD * math.sqrt(self.point_size)
        return [
            "" if abs(length - 1) <= slack else f"its norm is {length:g}, but must be 1"
            for length in norm(points)
        ]

    def project(self, values: Floats) -> tuple[Floats, Mask]:
        scaled = values * unit_scales(np.abs(values).max(1, initial=0))[:, None]
        lengths = norm(scaled)
        return quotient(scaled, lengths[:, None], 0), lengths > 0

    def squared_distances(self, bases: Floats, others: Floats) -> Floats:
        return np.square(angles(bases, others))

    def logs(self, bases: Floats, others: Floats) -> Floats:
        # The chord from the nearer of x and -x has the same tangent part, with less cancellation.
        bases, others = np.broadcast_arrays(bases, others)
        obtuse = dot(bases, others) < 0
        v = tangent_part(bases, np.where(obtuse[:, None], others + bases, others - bases))
        # At the antipode every direction is shortest, so use the axis of the base's smallest entry.
        axes = np.arange(self.point_size) == np.abs(bases).argmin(1)[:, None]
        antipodal = obtuse & (squared_norm(v) < 1e-28)
        v = tangent_part(bases, np.where(antipodal[:, None], axes, v))
        return v * quotient(angles(bases, others), norm(v), 0)[:, None]

    def exps(self, bases: Floats, coordinates: Floats) -> Floats:
        v = tangent_part(bases, coordinates)
        lengths = norm(v)[:, None]
        sines, cosines = portable_sincos(lengths)
        return self.encode(cosines * bases + quotient(sines, lengths, 1) * v)

    def to_coordinates(self, encoded: Floats, tangents: Floats) -> tuple[Floats, Floats]:
        coordinates = tangent_part(encoded, tangents)
        return coordinates, np.abs(tangents - coordinates).max(1)
