"""The figures that describe each cluster by the true cells of its rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.encoder.features import Coded
from uncrease._tables.map.group_sums import CELLS, averages, counts_of, regrouped, tally
from uncrease._tables.schema.frames import distinct_name
from uncrease_ref import Floats, Indices

PROFILED_LEVELS = 5  # of a category; more would crowd out the other columns
MOST_COUNTED_GROUPS = 100
# Medians counts the cells in up to this many runs. Shorter runs would cost more than they save.
RUNS, LEAST_RUN = 64, 1024


class Figure(NamedTuple):
    """A mean, a median or the share of a level, in each cluster."""

    name: str
    column: Column
    values: Floats
    counts: Floats  # of the cells that each value rests on


class Medians:
    """One column's cells in ascending order, from which any grouping's medians are found quickly.

    The sorted cells are split into runs, and each part's cells are counted per run. The counts tell
    which run holds a cluster's median, so only that run is searched.
    """

    def __init__(self, cells: Floats, parts: Indices, count: int) -> None:
        rows = np.flatnonzero(~np.isnan(cells) & (parts >= 0))
        rows = rows[np.argsort(cells[rows])]
        self.ascending, length = cells[rows], max(len(rows) // RUNS + 1, LEAST_RUN)
        # The last run is filled up with a part that is in no cluster.
        self.parts = np.r_[parts[rows], np.full(length - len(rows) % length, count)]
        self.parts = self.parts.reshape(-1, length)
        counts = [np.bincount(run, minlength=count + 1) for run in self.parts]
        self.counts = np.array(counts, np.float64).T

    def of(self, clusters: Indices) -> Floats:
        ends = regrouped(self.counts[:-1], clusters).astype(np.int64).cumsum(1)
        result, found = np.full(len(ends), np.nan), np.flatnonzero(ends[:, -1])

        def at_ranks(ranks: Indices) -> Floats:
            runs = (ends[found] <= ranks[:, None]).sum(1)
            seen = (np.r_[clusters, -1][self.parts[runs]] == found[:, None]).cumsum(1)
            earlier = ends[found, runs] - seen[:, -1]
            places = (seen <= (ranks - earlier)[:, None]).sum(1)
            return np.asarray(self.ascending[runs * self.parts.shape[1] + places])

        sizes = ends[found, -1]
        result[found] = at_ranks((sizes - 1) // 2) / 2 + at_ranks(sizes // 2) / 2
        return result


class Profiles:
    """Totals for each part of the rows, from which any grouping of the parts is described quickly.

    `parts` has each row's part, such as its unit or its cluster, or -1 for a row that is left out.
    """

    def __init__(self, columns: Coded, parts: Indices, count: int) -> None:
        self.columns, self.parts = columns, parts
        self.sizes = np.bincount(parts[parts >= 0], minlength=count)
        self.tallies = [tally(*own, parts, count) for own in zip(*columns, strict=True)]

    def figures(self, cuts: list[Indices], least: int = 1) -> Iterator[list[Figure]]:
        """Yield each figure for every cut. It is NaN if it rests on fewer than `least` cells."""
        for column, cells, tallies in zip(*self.columns, self.tallies, strict=True):
            totals = [regrouped(tallies, cut) for cut in cuts]
            means = [(averages(column, own, least), counts_of(column, own)) for own in totals]
            if isinstance(column, CategoryColumn):
                for at, name in enumerate(column.feature_names[:PROFILED_LEVELS]):
                    yield [Figure(name, column, own[:, at], counts) for own, counts in means]
                continue
            name = f"{column.name} mean"
            yield [Figure(name, column, own[:, CELLS], counts) for own, counts in means]
            name, medians = f"{column.name} median", Medians(cells, self.parts, len(self.sizes))
            yield [
                Figure(name, column, np.where(counts < least, np.nan, medians.of(cut)), counts)
                for cut, (_, counts) in zip(cuts, means, strict=True)
            ]

    def as_columns(self, names: Any, by: tuple[CategoryColumn, Floats] | None) -> dict[str, Any]:
        """Describe each part, as the columns of a table."""
        rows = self.sizes
        result = {"cluster": names, "rows": rows, "share": rows / max(rows.sum(), 1)}
        if by is not None:
            if (count := len(by[0].levels)) > MOST_COUNTED_GROUPS:
                raise ValueError(f"by has {count:,} groups, but the limit is {MOST_COUNTED_GROUPS}")
            members = tally(*by, self.parts, len(rows)).astype(np.int64)
            for name, own in zip(by[0].feature_names, members.T, strict=True):
                result[distinct_name(f"rows with {name}", result)] = own
        last = None
        for [(name, column, values, counts)] in self.figures([np.arange(len(rows))]):
            if column is not last and (counts < rows).any():
                result[distinct_name(f"{column.name} count", result)] = counts.astype(np.int64)
            is_share, last = isinstance(column, CategoryColumn), column
            result[distinct_name(name, result)] = values if is_share else column.values(values)
        return result
