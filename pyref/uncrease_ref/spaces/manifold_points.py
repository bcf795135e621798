"""Points on a manifold."""

import copy

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.neighbors import Neighbors, search
from uncrease_ref.spaces.point_set import PointSet
from uncrease_ref.spaces.space import Space


class ManifoldPoints(PointSet):
    def __init__(self, name: str, X: Floats, space: Space) -> None:
        self.geometry = make_geometry(space)
        self.geometry.check_points(name, X)
        self.size = len(X)
        self.frames = self.geometry.frames_of(X)

    def length(self, keys: Floats) -> Floats:
        return np.sqrt(keys)

    def subset(self, rows: Indices) -> PointSet:
        part = copy.copy(self)
        part.size, part.frames = len(rows), self.frames[rows]
        return part

    def keys(self, rows: Indices) -> Floats:
        return self.keys_from(self.frames[rows])

    def keys_from(self, frames: Floats) -> Floats:
        # The frame that sorts first is the base, so that a pair has one key. Equal frames have 0.
        keys = np.zeros(len(frames) * self.size)
        for block in row_blocks(len(keys), frames.shape[1]):
            rows, others = np.divmod(np.arange(block.start, block.stop), self.size)
            a, b = frames[rows], self.frames[others]
            swap = np.take_along_axis(b < a, (a != b).argmax(1)[:, None], 1)
            squares = self.geometry.squared_distances(np.where(swap, b, a), np.where(swap, a, b))
            keys[block] = np.where((a == b).all(1), 0.0, squares)
        return keys.reshape(len(frames), self.size)

    def nearest_to(self, name: str, queries: Floats, k: int, execution: Execution) -> Neighbors:
        self.geometry.check_points(name, queries)

        def keys_of(rows: slice) -> Floats:
            return self.keys_from(self.geometry.frames_of(queries[rows]))

        return search(keys_of, len(queries), self.size, k, execution)
