"""The parsed cells of a table's learnt columns, and their conversion to features."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_matrix

from uncrease._backend import require_memory
from uncrease._tables.encoder.columns import CategoryColumn, Column, NumberColumn
from uncrease._tables.encoder.scaling import encode_rows, measure_rows
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.refusals import BadCell, OtherDecimalMark
from uncrease_ref import Floats, Indices, Mask, random_uniform

T = TypeVar("T")

# From this many features per column, a map trains faster on sparse rows, with identical results.
SPARSE = 4
GROUP_CELLS = 2**15
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def width_of(column: Column) -> int:
    return len(column.levels) if isinstance(column, CategoryColumn) else 1


def starts_of(columns: Sequence[Column]) -> Indices:
    """Return where each column's features begin, and where the last ones end."""
    return np.cumsum([0, *map(width_of, columns)])


def by_column(columns: Sequence[Column], features: Floats) -> list[Floats]:
    return np.split(features, starts_of(columns)[1:-1], axis=1)


def in_groups(columns: list[T], length: int) -> Iterator[list[T]]:
    """Group columns of this length, so that short ones share the overhead of a call.

    A long column is alone in its group, so that it stays in the cache.
    """
    step = 1 + GROUP_CELLS // (1 + length)
    return (columns[first : first + step] for first in range(0, len(columns), step))


def bounded(values: Floats) -> Floats:
    """Return values that can be added up: 0 for a missing one, and none that could overflow."""
    return np.where(np.isnan(values), 0, values).clip(-1e100, 1e100)


class Coded(NamedTuple):
    columns: Sequence[Column]
    cells: list[Floats]  # per column: numbers or level indices, with NaN for a missing value

    @classmethod
    def of(cls, columns: Sequence[Column], table: Table, declared: Declared) -> "Coded":
        if absent := sorted({column.source for column in columns} - table.columns.keys()):
            raise ValueError(f"the model was fitted on columns that the frame lacks: {absent[:20]}")
        try:
            return cls(columns, [column.cells(table, declared) for column in columns])
        except OtherDecimalMark as problem:
            raise problem.with_advice(table.how_to_change_decimal_mark) from None
        except BadCell as problem:
            raise ValueError(f"{problem}. Correct it, or leave the cell empty") from None

    def known(self) -> Mask:
        """Return which cells are not missing values, with one row per column."""
        groups = in_groups(self.cells, len(self.cells[0]))
        return np.concatenate([~np.isnan(group) for group in groups])

    def usable(self) -> Indices:
        """List the rows that have at least one value that is not missing."""
        return np.flatnonzero(self.known().any(0))

    def numbers(self, rows: Indices, soften: bool = True) -> Iterator[tuple[Indices, Floats]]:
        """Yield groups of numeric columns, with their features in one row per column.

        Extreme numbers are softened if asked.
        """
        places = [at for at, own in enumerate(self.columns) if isinstance(own, NumberColumn)]
        scale = encode_rows if soften else measure_rows
        for group in in_groups(places, len(rows)):
            columns: Any = [self.columns[at] for at in group]
            scalings = np.fromiter(chain(*(own.scaling for own in columns)), np.float64)
            cells = np.array([self.cells[at][rows] for at in group])
            yield np.array(group), scale(scalings.reshape(len(group), -1), cells)

    def categories(self) -> list[tuple[int, CategoryColumn]]:
        return [(at, own) for at, own in enumerate(self.columns) if isinstance(own, CategoryColumn)]

    def features(self, rows: Indices) -> Floats:
        starts = starts_of(self.columns)
        require_memory(
            len(rows) * int(starts[-1]), f"{len(rows):,} rows of {starts[-1]:,} features"
        )
        result = np.zeros((len(rows), starts[-1]))
        for places, features in self.numbers(rows):
            result[:, starts[places]] = features.T
        for at, column in self.categories():
            own, part = self.cells[at][rows], result[:, starts[at] : starts[at + 1]]
            known = np.flatnonzero(~np.isnan(own))
            part[known, own[known].astype(np.int64)] = column.height
            part[np.isnan(own)] = np.nan
        return result

    def compact_features(self, rows: Indices) -> Floats | csr_matrix:
        """Return the same as `features`, but as a sparse matrix if there are many levels."""
        starts = starts_of(self.columns)
        if starts[-1] < SPARSE * len(self.columns):
            return self.features(rows)
        places = np.arange(len(rows))
        parts = [
            (features.ravel(), np.tile(places, len(group)), starts[group].repeat(len(rows)))
            for group, features in self.numbers(rows)
        ]
        for at, column in self.categories():
            own, start = self.cells[at][rows], starts[at]
            missing, width = np.isnan(own), len(column.levels)
            require_memory(6 * width * int(missing.sum()), f"the missing values of {column.name!r}")
            features = (
                start
                + np.r_[own[~missing].astype(np.int64), np.tile(np.arange(width), missing.sum())]
            )
            values = np.repeat([column.height, np.nan], [(~missing).sum(), width * missing.sum()])
            parts.append((values, np.r_[places[~missing], places[missing].repeat(width)], features))
        parts.sort(key=lambda part: part[2][:1].tolist())  # which spares SciPy sorting each row
        values, places, features = map(np.concatenate, zip(*parts, strict=True))
        return csr_matrix((values, (places, features)), shape=(len(rows), starts[-1]))

    def in_order_of_content(self) -> Indices:
        """List the usable rows in an order that depends on their cells alone.

        The rows are sorted by their projection onto a fixed random direction, so the order is
        robust to rounding and to a change of units. A hash of the cells breaks ties.
        """
        rows = self.usable()
        hashes, heights = np.zeros(len(rows), np.uint64), np.zeros(len(rows))
        scaled = (own for _, features in self.numbers(rows) for own in bounded(features))
        for column, cells, slope in zip(*self, random_uniform(0, 0, len(self.cells)), strict=True):
            near = bounded(cells[rows]) if isinstance(column, CategoryColumn) else next(scaled)
            heights += (1 + slope) * near
        if len(np.unique(heights)) < len(rows):
            for own in (cells[rows] for cells in self.cells):
                hashes ^= np.where(np.isnan(own), np.inf, own + 0.0).view(np.uint64)
                hashes = (hashes ^ hashes >> np.uint64(32)) * MULTIPLIER
        return rows[np.lexsort((hashes, heights))]
