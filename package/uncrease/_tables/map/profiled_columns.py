"""The columns that a profile or a report describes."""

from typing import Any

import numpy as np

from uncrease._estimators.labels import MOST_CLASSES, is_continuous
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.encoder.features import Coded
from uncrease._tables.encoder.fitting import fit_column
from uncrease._tables.schema.cells import Cells, as_word
from uncrease._tables.schema.declared import ColumnOptions, Declared, declared_by
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.kinds import read_column
from uncrease._tables.schema.levels import read_levels
from uncrease._tables.schema.refusals import BadCell
from uncrease_ref import Floats

COLOURED_LEVELS = 24  # as many as there are colours to tell apart
OTHER_LEVELS = "(others)"
# The kinds of column that describe a cluster. A vector's numbers say nothing to a reader, so the
# columns that are carried beside it take their place.
DESCRIBING = ("number", "category", "carried")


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
    return as_category(cells, declared)


def as_category(cells: Cells, declared: Declared) -> tuple[CategoryColumn, Floats]:
    levels = read_levels(cells, declared, False)
    column = CategoryColumn(cells.name, tuple(levels.values), 1.0)
    return column, np.where(levels.codes < 0, np.nan, levels.codes)


def rated_level(column: Column) -> int | None:
    """Return the place of the level 1 or True, if the column is a flag. Its share is the rate."""
    if not isinstance(column, CategoryColumn):
        return None
    words = [as_word(level).lower() for level in column.levels]
    for no, yes in (("0", "1"), ("false", "true")):
        if yes in words and {*words} <= {no, yes}:
            return words.index(yes)
    return None


def label_level(column: Column) -> int | None:
    """Give the level whose rate stands for a label: that of a flag, or the rarer of two."""
    rated = rated_level(column)
    return 1 if rated is None and len(getattr(column, "levels", ())) == 2 else rated


def with_few_levels(
    column: Column, cells: Floats, least: int, most: int = COLOURED_LEVELS
) -> tuple[Column, Floats]:
    """Keep the commonest levels that have `least` rows, and gather the others in a last level."""
    if order := getattr(column, "order", ()):  # a mean rank would say little
        column = CategoryColumn(column.name, order, 1.0)
    if not isinstance(column, CategoryColumn):
        return column, cells
    codes = np.nan_to_num(cells, nan=-1).astype(np.int64)
    counts = np.bincount(codes[codes >= 0], minlength=len(column.levels))
    kept = np.argsort(-counts, kind="stable")[:most]
    kept = kept[counts[kept] >= least]
    kept = np.sort(kept) if order else kept
    places = np.r_[np.full(len(counts), len(kept)), np.nan]
    places[kept] = np.arange(len(kept))
    levels = (
        *(column.levels[at] for at in kept),
        *[OTHER_LEVELS] * bool(counts.sum() > counts[kept].sum()),
    )
    return column._replace(levels=levels), places[codes]


def has_a_pattern(column: Column, cells: Floats) -> bool:
    """Return False for names and remarks, of which most are too rare to get a colour."""
    if not isinstance(column, CategoryColumn) or column.levels[-1] != OTHER_LEVELS:
        return True
    counts = np.bincount(cells[~np.isnan(cells)].astype(np.int64), minlength=len(column.levels))
    return bool(counts[-1] < 0.9 * len(cells) and counts[0] > 1)


def described(
    model: Any,
    table: Table,
    coded: Coded,
    names: list[str],
    least: int = 0,
    most: int = COLOURED_LEVELS,
) -> Coded:
    """Read the named columns, whether learnt or not.

    Those without any cell are left out, and so are those that are only carried and show no pattern.
    """
    learnt = {column.name: (column, cells) for column, cells in zip(*coded, strict=True)}
    kept = []
    for name in (n for n in names if n in table.columns and table.columns[n].storage != "vector"):
        column, cells = learnt.get(name) or read_extra(
            table, table.columns[name], declared_by(model.encoder_), model.columns_[name] == "label"
        )
        if np.isnan(cells).all():
            continue
        found = with_few_levels(column, cells, least, most)
        if name in learnt or model.columns_[name] == "label" or has_a_pattern(*found):
            kept.append(found)
    return Coded([column for column, _ in kept], [cells for _, cells in kept])


def names_of_kind(model: Any, *kinds: str) -> list[str]:
    return [name for name, kind in model.columns_.items() if kind in kinds]


def names_in_table_order(model: Any) -> list[str]:
    """List the learnt columns in the table's order, with each number of a vector by itself."""
    places = {name: place for place, name in enumerate(model.columns_)}
    return [own.name for own in sorted(model.encoder_.learnt_, key=lambda own: places[own.source])]
