"""The rows of a matrix as points of a space: all that the graph stages know about them."""

from abc import ABC, abstractmethod

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.spaces.neighbors import Neighbors, search


class PointSet(ABC):
    size: int
    scale: float = 1.0  # the power of two by which length() exceeds the true distance

    @abstractmethod
    def length(self, keys: Floats) -> Floats: ...

    @abstractmethod
    def keys(self, rows: Indices) -> Floats:
        """Give the keys from these rows to all. Swapping two rows changes no bit of their key."""

    @abstractmethod
    def nearest_to(self, name: str, queries: Floats, k: int, execution: Execution) -> Neighbors:
        """Check the new rows, which errors call `name`, and find their nearest points."""

    @abstractmethod
    def subset(self, rows: Indices) -> "PointSet":
        """Give these rows, ascending, as a set of their own with the same scale."""

    def keys_from_row(self, row: int) -> Floats:
        keys: Floats = self.keys(np.array([row]))[0]
        return keys

    def lengths_from(self, row: int) -> Floats:
        return self.length(self.keys_from_row(row))

    def nearest_others(self, k: int, execution: Execution) -> Neighbors:
        def keys_to_others(block: slice) -> Floats:
            rows = np.arange(block.start, block.stop)
            keys = self.keys(rows)
            keys[rows - block.start, rows] = np.inf
            return keys

        return search(keys_to_others, self.size, self.size, k, execution)
