"""A few figures of each fitted column and of the label, which new rows are compared with."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from uncrease._estimators.state import check_shape, check_type
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.encoder.estimator import TableEncoder
from uncrease._tables.encoder.features import GROUP_CELLS, Coded
from uncrease._tables.map.profiled_columns import COLOURED_LEVELS
from uncrease._tables.schema.cells import Value
from uncrease._tables.schema.frames import Table
from uncrease_ref import Floats

# A number's figures: its count and mean, three limits, and the counts of the values that are below
# the first limit and above each of the others. Counts can be compared whatever the distribution.
KNOWN, MEAN, LIMITS, BEYOND, WIDTH = 0, 1, slice(2, 5), slice(5, 8), 8
DECILES = 1, 5, 9  # the limits; they show a change of either tail, and of the middle


class Baseline(NamedTuple):
    """A category's figures are the count of each level, and last that of all other levels."""

    rows: int
    learnt: Floats  # the figures of the learnt columns, one after another
    label: Floats | None = None
    label_levels: tuple[Value, ...] = ()  # the commonest; a label of measurements has none

    def by_column(self, columns: Sequence[Column]) -> list[Floats]:
        return np.split(self.learnt, np.cumsum(list(map(width_of, columns)))[:-1])

    def check(self, columns: Sequence[Column]) -> None:
        check_type("the baseline", self, Baseline)
        check_shape("the baseline of the columns", self.learnt, sum(map(width_of, columns)))
        if self.label is not None:
            width = len(self.label_levels) + 1 if self.label_levels else WIDTH
            check_shape("the baseline of the label", self.label, width)


def width_of(column: Column) -> int:
    return len(column.levels) + 1 if isinstance(column, CategoryColumn) else WIDTH


def number_figures(cells: Floats, limits: Floats | None = None) -> Floats:
    """Take and return one row per column. Without `limits`, each column's own deciles are used."""
    cells = np.sort(cells, axis=1)  # so that the order of the rows changes no bit of a mean
    known = np.count_nonzero(~np.isnan(cells), axis=1)[:, None]
    if limits is None:
        limits = np.take_along_axis(cells, (known - 1) * np.array(DECILES) // 10, axis=1)
    sums = (cells / np.maximum(known, 1)).cumsum(1)
    beyond = cells < limits[:, :1], cells > limits[:, 1:2], cells > limits[:, 2:]
    counts = [np.count_nonzero(own, axis=1) for own in beyond]
    return np.column_stack([known, np.take_along_axis(sums, known - 1, axis=1), limits, *counts])


def level_figures(cells: Floats, count: int, others: int = 0) -> Floats:
    """Count the first `count` levels. Later ones are added to the `others`."""
    places = np.minimum(cells[~np.isnan(cells)].astype(np.int64), count)
    counts = np.bincount(places, minlength=count + 1).astype(np.float64)
    counts[-1] += others
    return counts


def column_figures(
    coded: Coded, unseen: dict[str, int], fitted: list[Floats] | None = None
) -> list[Floats]:
    """Return the figures of each column. Numbers take their limits from `fitted`, if given."""
    places = [at for at, own in enumerate(coded.columns) if not isinstance(own, CategoryColumn)]
    step = 1 + GROUP_CELLS // len(coded.cells[0])  # short columns share the overhead of a call

    def of_numbers() -> Iterator[Floats]:
        for group in (places[first : first + step] for first in range(0, len(places), step)):
            limits = None if fitted is None else np.array([fitted[at][LIMITS] for at in group])
            yield from number_figures(np.array([coded.cells[at] for at in group]), limits)

    numbers = of_numbers()
    return [
        level_figures(cells, len(column.levels), unseen.get(column.name, 0))
        if isinstance(column, CategoryColumn)
        else next(numbers)
        for column, cells in zip(*coded, strict=True)
    ]


def count_unseen(encoder: TableEncoder, table: Table) -> dict[str, int]:
    return {name: int(rows.sum()) for name, rows in encoder.unseen(table).items()}


def fit_baseline(
    coded: Coded, unseen: dict[str, int], label: tuple[Column, Floats] | None
) -> Baseline:
    baseline = Baseline(len(coded.cells[0]), np.concatenate(column_figures(coded, unseen)))
    if label is None:
        return baseline
    column, cells = label
    if not isinstance(column, CategoryColumn):
        return baseline._replace(label=number_figures(cells[None])[0])
    levels = column.levels[:COLOURED_LEVELS]
    return baseline._replace(label=level_figures(cells, len(levels)), label_levels=levels)
