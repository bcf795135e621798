"""Euclidean, cosine and Manhattan distances."""

import copy

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_columns, check_finite
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.scaling import check_reach, safe_scale, unit_scales
from uncrease_ref.numeric.sums import dot
from uncrease_ref.spaces.neighbors import Neighbors, flat_keys, search
from uncrease_ref.spaces.point_set import PointSet


def unit_rows(name: str, X: Floats) -> Floats:
    """Normalise the rows: 1 - cos is half the squared distance between unit rows."""
    rows = X * unit_scales(np.abs(X).max(1))[:, None]
    norms: Floats = np.sqrt(dot(rows, rows))
    if not norms.all():
        raise ValueError(
            f"row {norms.argmin()} of {name} is all zeros, so it has no cosine distance"
        )
    return rows / norms[:, None]


class FlatPoints(PointSet):
    def __init__(self, name: str, X: Floats, kind: str) -> None:
        largest = check_finite(name, X)
        self.kind = kind
        self.size = len(X)
        self.scale = 1.0 if kind == "cosine" else safe_scale(largest)
        self.term = np.abs if kind == "manhattan" else np.square
        self.points = self.prepare(name, X)
        self.columns = np.ascontiguousarray(self.points.T)

    def prepare(self, name: str, X: Floats) -> Floats:
        return unit_rows(name, X) if self.kind == "cosine" else X * self.scale

    def length(self, keys: Floats) -> Floats:
        if self.kind == "euclidean":
            return np.sqrt(keys)
        return keys / 2 if self.kind == "cosine" else keys

    def subset(self, rows: Indices) -> PointSet:
        part = copy.copy(self)
        part.size, part.points = len(rows), self.points[rows]
        part.columns = np.ascontiguousarray(part.points.T)
        return part

    def keys(self, rows: Indices) -> Floats:
        return flat_keys(self.points[rows], self.columns, self.term)

    def nearest_to(self, name: str, queries: Floats, k: int, execution: Execution) -> Neighbors:
        largest = check_finite(name, queries)
        check_columns(name, queries, len(self.columns))
        if self.kind != "cosine":
            check_reach(name, largest, self.scale)
        prepared = self.prepare(name, queries)

        def keys_of(rows: slice) -> Floats:
            return flat_keys(prepared[rows], self.columns, self.term)

        return search(keys_of, len(queries), self.size, k, execution)
