"""Points known only by a matrix of their distances."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.checks import check_columns, check_finite, check_symmetric
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.scaling import check_reach, safe_scale
from uncrease_ref.spaces.neighbors import Neighbors, search
from uncrease_ref.spaces.point_set import PointSet


def check_not_negative(name: str, distances: Floats, largest: float) -> None:
    # Distances from a matrix product can round to slightly below zero.
    for rows in row_blocks(*distances.shape):
        bad = np.argwhere(distances[rows] < -1e-6 * largest)
        if len(bad):
            r, c = rows.start + bad[0, 0], bad[0, 1]
            raise ValueError(
                f"Negative values in data: {name} holds the distance {distances[r, c]:g}"
                f" at row {r}, column {c}"
            )


def check_distance_matrix(name: str, distances: Floats) -> float:
    """Require a symmetric, non-negative matrix with a zero diagonal; return its largest entry."""
    largest = check_finite(name, distances)
    check_not_negative(name, distances, largest)
    check_symmetric(name, distances)
    bad = np.flatnonzero(distances.diagonal() > 1e-6 * largest)
    if len(bad):
        raise ValueError(
            f"{name} holds {distances[bad[0], bad[0]]:g} on its diagonal at row {bad[0]}, but a"
            " point's distance to itself is 0; are these similarities?"
        )
    return largest


def as_keys(distances: Floats, scale: float) -> Floats:
    return np.where(distances > 0, distances * scale, 0.0)


def nearest_by_distances(
    name: str, rows: Floats, size: int, scale: float, k: int, execution: Execution
) -> Neighbors:
    """Find the nearest of `size` training points, for rows that hold the distances to them."""
    largest = check_finite(name, rows)
    check_columns(name, rows, size)
    check_not_negative(name, rows, largest)
    check_reach(name, largest, scale)
    return search(lambda block: as_keys(rows[block], scale), len(rows), size, k, execution)


class PrecomputedPoints(PointSet):
    def __init__(self, name: str, distances: Floats) -> None:
        self.scale = safe_scale(check_distance_matrix(name, distances))
        self.size = len(distances)
        self.distances = distances

    def length(self, keys: Floats) -> Floats:
        return keys

    def keys(self, rows: Indices) -> Floats:
        # The upper triangle decides, since the two may differ by rounding.
        a, b = rows[:, None], np.arange(self.size)
        upper = self.distances[np.minimum(a, b), np.maximum(a, b)]
        return np.where(a == b, 0.0, as_keys(upper, self.scale))

    def nearest_to(self, name: str, queries: Floats, k: int, execution: Execution) -> Neighbors:
        return nearest_by_distances(name, queries, self.size, self.scale, k, execution)
