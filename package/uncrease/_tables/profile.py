"""The figures that describe each cluster by the true cells of its rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from uncrease._tables.coded import Coded
from uncrease._tables.columns import CategoryColumn, Column
from uncrease._tables.described import CELLS, averages, regrouped, tally
from uncrease._tables.frames import distinct_name
from uncrease_ref import Floats, Indices

MOST_LEVELS = 5  # of a category; more would crowd out the other columns
MOST_GROUPS = 100


class Figure(NamedTuple):
    """A mean, a median or the share of a level, in each cluster."""

    name: str
    column: Column
    values: Floats


def medians(ascending: Floats, clusters: Indices, count: int) -> Floats:
    sizes = np.bincount(clusters, minlength=count)
    order = np.argsort(clusters, kind="stable")
    starts, result = (sizes.cumsum() - sizes)[sizes > 0], np.full(count, np.nan)
    low, high = (ascending[order[starts + (sizes[sizes > 0] - odd) // 2]] for odd in (1, 0))
    result[sizes > 0] = low / 2 + high / 2
    return result


class Profiles:
    """Totals per unit, from which any grouping of the units is described quickly."""

    def __init__(self, columns: Coded, units: Indices, count: int) -> None:
        self.columns, self.units = columns, units
        self.hits = np.bincount(units[units >= 0], minlength=count)
        self.tallies = [tally(*own, units, count) for own in zip(*columns, strict=True)]

    def figures(self, cuts: list[Indices], least: int = 1) -> Iterator[list[Figure]]:
        """Yield each figure for every cut. It is NaN if it rests on fewer than `least` cells."""
        # NumPy sorts the smallest integers fastest.
        cuts = [cut.astype(np.min_scalar_type(cut.max() + 1)) for cut in cuts]
        for column, cells, tallies in zip(*self.columns, self.tallies, strict=True):
            means = [averages(column, regrouped(tallies, cut), least) for cut in cuts]
            if isinstance(column, CategoryColumn):
                for at, name in enumerate(column.feature_names[:MOST_LEVELS]):
                    yield [Figure(name, column, own[:, at]) for own in means]
                continue
            yield [Figure(f"{column.name} mean", column, own[:, CELLS]) for own in means]
            rows = np.flatnonzero(~np.isnan(cells) & (self.units >= 0))
            rows = rows[np.argsort(cells[rows])]
            ascending, units = cells[rows], self.units[rows]
            middles = (
                np.where(np.isnan(own[:, CELLS]), np.nan, medians(ascending, cut[units], len(own)))
                for cut, own in zip(cuts, means, strict=True)
            )
            yield [Figure(f"{column.name} median", column, own) for own in middles]

    def as_columns(
        self, clusters: Indices, names: Any, by: tuple[CategoryColumn, Floats] | None
    ) -> dict[str, Any]:
        rows = np.bincount(clusters, self.hits).astype(np.int64)
        result = {"cluster": names, "rows": rows, "share": rows / max(rows.sum(), 1)}
        if by is not None:
            if (count := len(by[0].levels)) > MOST_GROUPS:
                raise ValueError(f"by has {count:,} groups, but the limit is {MOST_GROUPS}")
            counts = regrouped(tally(*by, self.units, len(clusters)), clusters).astype(np.int64)
            for name, own in zip(by[0].feature_names, counts.T, strict=True):
                result[distinct_name(f"rows with {name}", result)] = own
        for [(name, column, values)] in self.figures([clusters]):
            is_share = isinstance(column, CategoryColumn)
            result[distinct_name(name, result)] = values if is_share else column.values(values)
        return result
