"""Rows that can be searched: all that the graph stages know about them."""

import copy
from abc import ABC, abstractmethod

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.samples import Cells, Sparse
from uncrease_ref.spaces.metrics import make_metric
from uncrease_ref.spaces.neighbors import Neighbors, search
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space


class SearchIndex(ABC):
    size: int
    scale: float  # the power of two by which length() exceeds the true distance

    @abstractmethod
    def length(self, keys: Floats) -> Floats: ...

    @abstractmethod
    def keys(self, rows: Indices) -> Floats:
        """Give the keys from these rows to all. Swapping two rows changes no bit of their key."""

    @abstractmethod
    def nearest_to(self, name: str, queries: Cells, k: int, execution: Execution) -> Neighbors:
        """Check the new rows, which errors call `name`, and find their nearest points."""

    @abstractmethod
    def subset(self, rows: Indices) -> "SearchIndex":
        """Give these rows, ascending, as an index of their own with the same scale."""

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

    def nearest_in_cells(self, probes: Indices, k: int, execution: Execution) -> Neighbors:
        """Search a row's listed cells, or all if those hold no k others. It lies in the first."""
        homes = probes[:, 0]
        sizes = np.bincount(homes, minlength=probes.max() + 1)

        def keys_in_cells(block: slice) -> Floats:
            rows = np.arange(block.start, block.stop)
            searched = np.zeros((len(rows), len(sizes)), np.bool_)
            np.put_along_axis(searched, probes[block], True, 1)
            searched[sizes[probes[block]].sum(1) <= k] = True
            keys = np.where(searched[:, homes], self.keys(rows), np.inf)
            keys[rows - block.start, rows] = np.inf
            return keys

        return search(keys_in_cells, self.size, self.size, k, execution)


class MetricIndex(SearchIndex):
    """Compares all pairs. The native core has a faster index for most metrics."""

    def __init__(self, rows: Rows, space: Space) -> None:
        self.space = space
        self.scale = rows.boundary.scale
        self.hold(rows)

    def hold(self, rows: Rows) -> None:
        self.rows, self.size = rows, rows.size
        sparse = isinstance(rows.source, Sparse)
        self.frames = None if sparse else np.asfortranarray(rows.read(slice(None)))

    def length(self, keys: Floats) -> Floats:
        return self.rows.metric.length(keys)

    def subset(self, rows: Indices) -> SearchIndex:
        part = copy.copy(self)
        part.hold(self.rows.subset(rows))
        return part

    def keys(self, rows: Indices) -> Floats:
        blocks = row_blocks(len(rows), self.rows.source.shape[1] // 4)
        return np.vstack([self.keys_from(self.rows, rows[block]) for block in blocks])

    def keys_from(self, queries: Rows, rows: Indices | slice) -> Floats:
        gaps = queries.has_gaps or self.rows.has_gaps
        metric, samples = make_metric(self.space._replace(ignore_missing=gaps)), queries.read(rows)
        if self.frames is not None:
            return metric.mutual_keys(samples, self.frames)
        blocks = row_blocks(self.size, samples.shape[1] // 4)
        return np.hstack([metric.mutual_keys(samples, self.rows.read(b)) for b in blocks])

    def nearest_to(self, name: str, queries: Cells, k: int, execution: Execution) -> Neighbors:
        new = Rows(name, queries, self.space, self.rows.source.shape[1])
        new.rescale(self.scale)
        return self.nearest_to_rows(new, k, execution)

    def nearest_to_rows(self, new: Rows, k: int, execution: Execution) -> Neighbors:
        width = max(self.size, new.source.shape[1] // 4)
        return search(lambda block: self.keys_from(new, block), new.size, width, k, execution)
