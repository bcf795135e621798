"""The index of points that are known only by a matrix of their distances."""

import copy

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.checks import check_columns, check_finite, check_symmetric
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.samples import Cells, Sparse
from uncrease_ref.numeric.scaling import check_scaled_range, safe_scale
from uncrease_ref.search.brute_force import brute_force
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.neighbors import Neighbors


def rounding_slack(largest: float) -> float:
    """Give the error that float32 arithmetic may leave in distances up to `largest`.

    It is relative, except that 1 - cos carries the rounding of 1 however small it is.
    """
    return max(1e-5 * largest, min(4e-6, largest / 16))


def negative_distance(name: str, distance: float, row: int, column: int) -> ValueError:
    return ValueError(
        f"Negative values in data: {name} holds the distance {distance:g}"
        f" at row {row}, column {column}"
    )


def check_not_negative(name: str, distances: Floats, largest: float) -> None:
    for rows in row_blocks(*distances.shape):
        for r, c in np.argwhere(distances[rows] < -rounding_slack(largest))[:1]:
            raise negative_distance(name, distances[rows.start + r, c], rows.start + r, c)


def check_distance_matrix(name: str, distances: Floats) -> float:
    """Require a symmetric, non-negative matrix with a zero diagonal; return its largest entry."""
    largest = check_finite(name, distances)
    check_not_negative(name, distances, largest)
    check_symmetric(name, distances, rounding_slack(largest))
    # The diagonal may hold the square root of a rounding error: 3e-3 is the root of 1e-5.
    bad = np.flatnonzero(distances.diagonal() > max(rounding_slack(largest), 3e-3 * largest))
    if len(bad):
        raise ValueError(
            f"{name} holds {distances[bad[0], bad[0]]:g} on its diagonal at row {bad[0]}, but a"
            " point's distance to itself is 0; are these similarities?"
        )
    return largest


def as_distances(name: str, X: Cells) -> Floats:
    if isinstance(X, Sparse) or X.dtype != np.float64:
        raise ValueError(f"{name} must be dense float64 to hold precomputed distances")
    return np.asarray(X, np.float64)


def as_rdists(distances: Floats, scale: float) -> Floats:
    return np.where(distances > 0, distances * scale, 0.0)


def nearest_by_distances(
    name: str, X: Cells, size: int, columns: Indices, scale: float, k: int, execution: Execution
) -> Neighbors:
    """For rows that hold the distances to `size` points, find the nearest of those in `columns`."""
    rows = as_distances(name, X)
    largest = check_finite(name, rows)
    check_columns(name, rows, size)
    check_not_negative(name, rows, largest)
    check_scaled_range(name, largest, scale)

    def rdists_of(block: slice) -> Floats:
        return as_rdists(rows[block][:, columns], scale)

    return brute_force(rdists_of, len(rows), len(columns), k, execution)


class PrecomputedIndex(SearchIndex):
    def __init__(self, name: str, distances: Floats) -> None:
        self.scale = safe_scale(check_distance_matrix(name, distances))
        self.size = len(distances)
        self.distances = distances
        self.rows: Indices = np.arange(self.size)  # the matrix's rows that are in this index

    def length(self, rdists: Floats) -> Floats:
        return rdists

    def subset(self, rows: Indices) -> SearchIndex:
        part = copy.copy(self)
        part.size, part.rows = len(rows), self.rows[rows]
        return part

    def rdists(self, rows: Indices) -> Floats:
        # Only the upper triangle is read, since the two triangles may differ by rounding.
        a, b = self.rows[rows, None], self.rows
        upper = self.distances[np.minimum(a, b), np.maximum(a, b)]
        return np.where(a == b, 0.0, as_rdists(upper, self.scale))

    def nearest_to(self, name: str, queries: Cells, k: int, execution: Execution) -> Neighbors:
        size = len(self.distances)
        return nearest_by_distances(name, queries, size, self.rows, self.scale, k, execution)
