"""The Poincare ball.

A point x is encoded as x followed by a = 1 - |x|^2. The coordinates of a tangent are its entries
times the conformal factor 2 / a.
"""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Mask
from uncrease_ref.numeric.elementary import portable_exp, portable_log1p
from uncrease_ref.numeric.scaling import unit_scales
from uncrease_ref.numeric.sums import norm, quotient, squared_norm
from uncrease_ref.spaces.manifolds.geometry import Geometry


def distances(bases: Floats, others: Floats) -> Floats:
    """Return arcosh(1 + 2u), in a form that is accurate near 0."""
    u = squared_norm(others[:, :-1] - bases[:, :-1]) / (bases[:, -1] * others[:, -1])
    return portable_log1p(2 * (u + np.sqrt(u * (u + 1))))


class Poincare(Geometry):
    bending = 1.0

    def __init__(self, n: int) -> None:
        self.name = f"HyperbolicPoincare({n})"
        self.point_size = self.tangent_size = n

    def defects(self, points: Floats) -> list[str]:
        return [
            "" if square < 1 else f"its norm is {np.sqrt(square):g}, but must be below 1"
            for square in squared_norm(points)
        ]

    def project(self, values: Floats) -> tuple[Floats, Mask]:
        # Points outside the ball move to just inside it, at distance 21 from the origin.
        points, outside = values.copy(), squared_norm(values) >= 1
        scaled = values[outside] * unit_scales(np.abs(values[outside]).max(1))[:, None]
        points[outside] = scaled * ((1 - 2.0**-30) / norm(scaled))[:, None]
        return points, np.ones(len(values), np.bool_)

    def encode(self, points: Floats) -> Floats:
        inside = self.project(points)[0]
        return np.column_stack([inside, 1 - squared_norm(inside)])

    def decode(self, encoded: Floats) -> Floats:
        return encoded[:, :-1].copy()

    def squared_distances(self, bases: Floats, others: Floats) -> Floats:
        return np.square(distances(bases, others))

    def logs(self, bases: Floats, others: Floats) -> Floats:
        # The direction is that of the Moebius sum (-x) + y, which is a (y - x) - |y - x|^2 x.
        x, a = bases[:, :-1], bases[:, -1:]
        chords = others[:, :-1] - x
        v = a * chords - squared_norm(chords)[:, None] * x
        return v * quotient(distances(bases, others), norm(v), 0)[:, None]

    def exps(self, bases: Floats, coordinates: Floats) -> Floats:
        # With z = tanh(|v| / 2) v / |v|, b = 1 - |z|^2 and s = x + z, the Moebius sum of x and z
        # is x + a (s - b x) / (|s|^2 + a b), in which nothing cancels near the boundary.
        x, a = bases[:, :-1], bases[:, -1:]
        length = norm(coordinates)[:, None]
        decay = portable_exp(-np.minimum(length, 100.0))
        b = 4 * decay / ((1 + decay) * (1 + decay))
        square = length * length
        series = 0.5 - square * (1 / 24 - square / 240)
        factor = np.where(length < 0.01, series, quotient((1 - decay) / (1 + decay), length, 0))
        s = x + factor * coordinates
        return self.encode(x + a / (squared_norm(s)[:, None] + a * b) * (s - b * x))

    def to_tangents(self, encoded: Floats, coordinates: Floats) -> Floats:
        return coordinates * (encoded[:, -1:] / 2)

    def to_coordinates(self, encoded: Floats, tangents: Floats) -> tuple[Floats, Floats]:
        return tangents / (encoded[:, -1:] / 2), np.zeros(len(tangents))
