"""The columns that a profile or a report describes, and their totals in groups of rows."""

from typing import Any

import numpy as np

from uncrease._estimators.labels import MOST_CLASSES, is_continuous
from uncrease._tables.cells import Cells
from uncrease._tables.coded import Coded
from uncrease._tables.columns import CategoryColumn, Column
from uncrease._tables.encoder import fit_column
from uncrease._tables.frames import Table
from uncrease._tables.levels import read_levels
from uncrease._tables.numbers import BadCell, Declared, declared_by
from uncrease._tables.schema import ColumnOptions, read_column
from uncrease_ref import Floats, Indices

MOST_LEVELS = 24  # as many as there are colours to tell apart
OTHER_LEVELS = "(others)"
COUNT, CELLS, FEATURES, SQUARES = range(4)  # the parts of a number's tally


def read_extra(
    table: Table, cells: Cells, declared: Declared, is_label: bool = False
) -> tuple[Column, Floats]:
    """Read a column that is not learnt from: as numbers or dates if it has them, else as levels."""
    try:
        reading = read_column(table, cells, declared, ColumnOptions([cells.name]))
    except (BadCell, ValueError):
        reading = None
    if reading and reading.kind == "number" and reading.numbers is not None:
        known = np.unique(reading.numbers[~np.isnan(reading.numbers)])
        continuous = is_continuous(known) or (len(known) > MOST_CLASSES and not is_label)
        if reading.form != "ordered" and (continuous or reading.form != "plain"):
            return fit_column(cells.name, reading, 1.0, None), reading.numbers
    levels = read_levels(cells, declared, False)
    column = CategoryColumn(cells.name, tuple(levels.values), 1.0)
    return column, np.where(levels.codes < 0, np.nan, levels.codes)


def with_few_levels(
    column: Column, cells: Floats, least: int, ordered: bool
) -> tuple[Column, Floats]:
    """Keep the commonest levels that have `least` rows, and gather the others in a last level."""
    if not isinstance(column, CategoryColumn):
        return column, cells
    codes = np.nan_to_num(cells, nan=-1).astype(np.int64)
    counts = np.bincount(codes[codes >= 0], minlength=len(column.levels))
    kept = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    kept = kept[counts[kept] >= least]
    kept = np.sort(kept) if ordered else kept
    places = np.r_[np.full(len(counts), len(kept)), np.nan]
    places[kept] = np.arange(len(kept))
    levels = (*(column.levels[at] for at in kept), *[OTHER_LEVELS] * (len(counts) > len(kept)))
    return column._replace(levels=levels), places[codes]


def described(model: Any, table: Table, coded: Coded, names: list[str], least: int = 0) -> Coded:
    """Read the named columns, whether learnt or not. Those without any cell are left out."""
    learnt = {column.name: (column, cells) for column, cells in zip(*coded, strict=True)}
    kept = []
    for name in filter(table.columns.__contains__, names):
        column, cells = learnt.get(name) or read_extra(
            table, table.columns[name], declared_by(model.encoder_), model.columns_[name] == "label"
        )
        if order := getattr(column, "order", ()):  # a mean rank would say little
            column = CategoryColumn(name, order, 1.0)
        if not np.isnan(cells).all():
            kept.append(with_few_levels(column, cells, least, bool(order)))
    return Coded([column for column, _ in kept], [cells for _, cells in kept])


def names_of_kind(model: Any, *kinds: str) -> list[str]:
    return [name for name, kind in model.columns_.items() if kind in kinds]


def tally(column: Column, cells: Floats, groups: Indices, count: int) -> Floats:
    """Total the cells of each group. Rows in the group -1 and missing values are left out.

    A category gives the count of each level. A number gives its count, its sum, and the sums of its
    features and of their squares. So the tallies of groups can be added.
    """
    known = ~np.isnan(cells) & (groups >= 0)
    cells, groups = cells[known], groups[known]
    if isinstance(column, CategoryColumn):
        width = len(column.levels)
        counts = np.bincount(groups * width + cells.astype(np.int64), minlength=count * width)
        return counts.reshape(count, width).astype(np.float64)
    features = column.scaling.encode(cells)
    terms = np.ones(len(cells)), cells, features, features * features
    return np.column_stack([np.bincount(groups, own, count) for own in terms]).astype(np.float64)


def regrouped(tallies: Floats, groups: Indices) -> Floats:
    width = tallies.shape[1]
    places = (groups[:, None] * width + np.arange(width)).ravel()
    count = int(groups.max()) + 1
    return np.bincount(places, tallies.ravel(), count * width).reshape(count, width).astype(float)


def counts_of(column: Column, tallies: Floats) -> Floats:
    return tallies.sum(1) if isinstance(column, CategoryColumn) else tallies[:, COUNT]


def averages(column: Column, tallies: Floats, least: int = 1) -> Floats:
    """Divide the tallies by their counts. A group with fewer than `least` cells gets NaN."""
    counts = counts_of(column, tallies)[:, None]
    return tallies / np.where(counts >= least, counts, np.nan)
