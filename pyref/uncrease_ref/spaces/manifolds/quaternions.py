"""SO(3), with unit quaternions (w, x, y, z) as encoded points.

The skew matrix of the rotation vector (x, y, z) has the coordinates (-z, y, -x).
"""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.elementary import portable_atan2, portable_sincos
from uncrease_ref.numeric.sums import norm, quotient
from uncrease_ref.spaces.manifolds.rotations import Rotations

ALTERNATE = np.array([-1.0, 1.0, -1.0])


def between(first: Floats, second: Floats) -> Floats:
    """Multiply the conjugate of a by b. The grouping makes the vector part exactly 0 for a = b."""
    a, b = first.T, second.T
    return np.column_stack(
        [
            (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]),
            (a[0] * b[1] - a[1] * b[0]) - (a[2] * b[3] - a[3] * b[2]),
            (a[0] * b[2] - a[2] * b[0]) - (a[3] * b[1] - a[1] * b[3]),
            (a[0] * b[3] - a[3] * b[0]) - (a[1] * b[2] - a[2] * b[1]),
        ]
    )


def unit(q: Floats) -> Floats:
    return q / norm(q)[:, None]


def angle_of(q: Floats) -> Floats:
    return 2 * portable_atan2(norm(q[:, 1:]), np.abs(q[:, 0]))


class Quaternions(Rotations):
    def __init__(self) -> None:
        super().__init__(3)

    def encode(self, points: Floats) -> Floats:
        # Each row is 4 q_i q; the one with the largest q_i is the most accurate (Shepperd, 1978).
        m = points.T
        rows = np.array(
            [
                [(1 + m[0]) + (m[4] + m[8]), m[7] - m[5], m[2] - m[6], m[3] - m[1]],
                [m[7] - m[5], (1 + m[0]) - (m[4] + m[8]), m[1] + m[3], m[2] + m[6]],
                [m[2] - m[6], m[1] + m[3], (1 - m[0]) + (m[4] - m[8]), m[5] + m[7]],
                [m[3] - m[1], m[2] + m[6], m[5] + m[7], (1 - m[0]) - (m[4] - m[8])],
            ]
        )
        return unit(rows[rows.diagonal().argmax(1), :, np.arange(len(points))])

    def decode(self, encoded: Floats) -> Floats:
        w, x, y, z = encoded.T
        return np.column_stack(
            [
                *(1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
                *(2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
                *(2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
            ]
        )

    def squared_distances(self, bases: Floats, others: Floats) -> Floats:
        return np.square(angle_of(between(bases, others)))

    def logs(self, bases: Floats, others: Floats) -> Floats:
        q = between(bases, others)
        stretch = quotient(angle_of(q), norm(q[:, 1:]), 2)
        coordinates: Floats = (
            np.where(q[:, 0] < 0, -stretch, stretch)[:, None] * ALTERNATE * q[:, :0:-1]
        )
        return coordinates

    def exps(self, bases: Floats, coordinates: Floats) -> Floats:
        angles = norm(coordinates)[:, None]
        sines, cosines = portable_sincos(angles / 2)
        vectors = quotient(sines, angles, 0.5) * ALTERNATE * coordinates[:, ::-1]
        return unit(between(bases * [1, -1, -1, -1], np.hstack([cosines, vectors])))
