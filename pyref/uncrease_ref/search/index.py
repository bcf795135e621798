"""The interface through which graph code measures and searches rows, whatever their metric."""

import copy
from abc import ABC, abstractmethod

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.samples import Cells, Sparse
from uncrease_ref.search.brute_force import brute_force
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.metrics import make_metric
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space


class SearchIndex(ABC):
    size: int
    scale: float  # the power of two by which length() exceeds the true distance

    @abstractmethod
    def length(self, rdists: Floats) -> Floats: ...

    @abstractmethod
    def rdists(self, rows: Indices) -> Floats:
        """Give the reduced distances from these rows to all rows. They are exactly symmetric."""

    @abstractmethod
    def nearest_to(self, name: str, queries: Cells, k: int, execution: Execution) -> Neighbors:
        """Check the new rows, which errors call `name`, and find their nearest points."""

    @abstractmethod
    def subset(self, rows: Indices) -> "SearchIndex":
        """Give these rows, ascending, as an index of their own with the same scale."""

    def rdists_from_row(self, row: int) -> Floats:
        rdists: Floats = self.rdists(np.array([row]))[0]
        return rdists

    def lengths_from(self, row: int) -> Floats:
        return self.length(self.rdists_from_row(row))

    def nearest_others(self, k: int, execution: Execution) -> Neighbors:
        def rdists_to_others(block: slice) -> Floats:
            rows = np.arange(block.start, block.stop)
            rdists = self.rdists(rows)
            rdists[rows - block.start, rows] = np.inf
            return rdists

        return brute_force(rdists_to_others, self.size, self.size, k, execution)

    def listed_rdists(self, row: int, listed: Indices) -> Floats:
        """Give the reduced distances from one row to some others."""
        return self.rdists_from_row(row)[listed]


class MetricIndex(SearchIndex):
    """Compares all pairs. The native core has a faster index for most metrics."""

    def __init__(self, rows: Rows, space: Space) -> None:
        self.space = space
        self.scale = rows.boundary.scale
        self.hold(rows)

    def hold(self, rows: Rows) -> None:
        self.rows, self.size = rows, rows.size
        sparse = isinstance(rows.source, Sparse)
        self.encoded = None if sparse else np.asfortranarray(rows.read(slice(None)))

    def length(self, rdists: Floats) -> Floats:
        return self.rows.metric.length(rdists)

    def subset(self, rows: Indices) -> SearchIndex:
        part = copy.copy(self)
        part.hold(self.rows.subset(rows))
        return part

    def rdists(self, rows: Indices) -> Floats:
        blocks = row_blocks(len(rows), self.rows.source.shape[1] // 4)
        return np.vstack([self.rdists_from(self.rows, rows[block]) for block in blocks])

    def listed_rdists(self, row: int, listed: Indices) -> Floats:
        own, others = self.rows.read(np.array([row])), self.rows.read(listed)
        rdists: Floats = self.rows.metric.mutual_rdists(own, others)[0]
        return rdists

    def rdists_from(self, queries: Rows, rows: Indices | slice) -> Floats:
        missing = queries.has_missing or self.rows.has_missing
        metric, samples = (
            make_metric(self.space._replace(ignore_missing=missing)),
            queries.read(rows),
        )
        if self.encoded is not None:
            return metric.mutual_rdists(samples, self.encoded)
        blocks = row_blocks(self.size, samples.shape[1] // 4)
        return np.hstack([metric.mutual_rdists(samples, self.rows.read(b)) for b in blocks])

    def nearest_to(self, name: str, queries: Cells, k: int, execution: Execution) -> Neighbors:
        new = Rows(name, queries, self.space, self.rows.source.shape[1])
        new.rescale(self.scale)
        return self.nearest_to_rows(new, k, execution)

    def nearest_to_rows(self, new: Rows, k: int, execution: Execution) -> Neighbors:
        width = max(self.size, new.source.shape[1] // 4)
        return brute_force(
            lambda block: self.rdists_from(new, block), new.size, width, k, execution
        )
