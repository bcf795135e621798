"""The figures that describe each cluster by the true cells of its rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.encoder.features import Coded
from uncrease._tables.map.group_sums import CELLS, averages, regrouped, tally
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


class Medians:
    """One column's cells in ascending order, from which any grouping's medians are found quickly.

    The sorted cells are split into runs, and each unit's cells are counted per run. The counts tell
    which run holds a cluster's median, so only that run is searched.
    """

    def __init__(self, cells: Floats, units: Indices, count: int) -> None:
        rows = np.flatnonzero(~np.isnan(cells) & (units >= 0))
        rows = rows[np.argsort(cells[rows])]
        self.ascending, length = cells[rows], max(len(rows) // RUNS + 1, LEAST_RUN)
        # The last run is filled up with a unit that is in no cluster.
        self.units = np.r_[units[rows], np.full(length - len(rows) % length, count)]
        self.units = self.units.reshape(-1, length)
        counts = [np.bincount(run, minlength=count + 1) for run in self.units]
        self.counts = np.array(counts, np.float64).T

    def of(self, clusters: Indices) -> Floats:
        ends = regrouped(self.counts[:-1], clusters).astype(np.int64).cumsum(1)
        result, found = np.full(len(ends), np.nan), np.flatnonzero(ends[:, -1])

        def at_ranks(ranks: Indices) -> Floats:
            runs = (ends[found] <= ranks[:, None]).sum(1)
            seen = (np.r_[clusters, -1][self.units[runs]] == found[:, None]).cumsum(1)
            earlier = ends[found, runs] - seen[:, -1]
            places = (seen <= (ranks - earlier)[:, None]).sum(1)
            return np.asarray(self.ascending[runs * self.units.shape[1] + places])

        sizes = ends[found, -1]
        result[found] = at_ranks((sizes - 1) // 2) / 2 + at_ranks(sizes // 2) / 2
        return result


class Profiles:
    """Totals per unit, from which any grouping of the units is described quickly."""

    def __init__(self, columns: Coded, units: Indices, count: int) -> None:
        self.columns, self.units = columns, units
        self.hits = np.bincount(units[units >= 0], minlength=count)
        self.tallies = [tally(*own, units, count) for own in zip(*columns, strict=True)]

    def figures(self, cuts: list[Indices], least: int = 1) -> Iterator[list[Figure]]:
        """Yield each figure for every cut. It is NaN if it rests on fewer than `least` cells."""
        for column, cells, tallies in zip(*self.columns, self.tallies, strict=True):
            means = [averages(column, regrouped(tallies, cut), least) for cut in cuts]
            if isinstance(column, CategoryColumn):
                for at, name in enumerate(column.feature_names[:PROFILED_LEVELS]):
                    yield [Figure(name, column, own[:, at]) for own in means]
                continue
            yield [Figure(f"{column.name} mean", column, own[:, CELLS]) for own in means]
            medians = Medians(cells, self.units, len(self.hits))
            middles = (
                np.where(np.isnan(own[:, CELLS]), np.nan, medians.of(cut))
                for cut, own in zip(cuts, means, strict=True)
            )
            yield [Figure(f"{column.name} median", column, own) for own in middles]

    def as_columns(
        self, clusters: Indices, names: Any, by: tuple[CategoryColumn, Floats] | None
    ) -> dict[str, Any]:
        rows = np.bincount(clusters, self.hits).astype(np.int64)
        result = {"cluster": names, "rows": rows, "share": rows / max(rows.sum(), 1)}
        if by is not None:
            if (count := len(by[0].levels)) > MOST_COUNTED_GROUPS:
                raise ValueError(f"by has {count:,} groups, but the limit is {MOST_COUNTED_GROUPS}")
            counts = regrouped(tally(*by, self.units, len(clusters)), clusters).astype(np.int64)
            for name, own in zip(by[0].feature_names, counts.T, strict=True):
                result[distinct_name(f"rows with {name}", result)] = own
        for [(name, column, values)] in self.figures([clusters]):
            is_share = isinstance(column, CategoryColumn)
            result[distinct_name(name, result)] = values if is_share else column.values(values)
        return result
