"""Writes estimates into the empty cells of a frame. Its other cells and its types stay."""

import decimal
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn, Column, NumberColumn
from uncrease._tables.encoder.estimator import TableEncoder
from uncrease._tables.encoder.features import Coded
from uncrease._tables.map.replacing import replaced
from uncrease._tables.patterns import CURRENCY
from uncrease._tables.schema.cells import Cells, as_word
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.levels import TRUTHS, loosely
from uncrease._tables.schema.numbers import text_of
from uncrease._tables.schema.units import Notation, in_other_units
from uncrease_ref import Floats, Mask


def as_text(number: float, notation: Notation, mark: str) -> str:
    """Write a number as its column would, with six digits or all those before the mark."""
    digits = np.format_float_positional(
        abs(number), max(6, len(f"{abs(number):.0f}")), fractional=False, trim="-"
    )
    sign, unit = "-" * (number < 0), notation.unit
    digits = digits.replace(".", mark or ".")
    if re.fullmatch(CURRENCY, unit):
        return sign + unit + digits
    return sign + digits + " " * (unit not in ("", "%", "°")) + unit


def level_cells(own: Cells, column: Column, cells: Floats, new: Floats) -> list[Any]:
    """Return levels as the column has them: as in its other rows, or else in its type."""
    known = np.flatnonzero(~np.isnan(cells))
    places, firsts = np.unique(cells[known], return_index=True)
    spelt = {
        place: own.value(row)
        for place, row in zip(places.tolist(), known[firsts].tolist(), strict=True)
    }
    declared = {as_word(level): level for level in getattr(own.series.dtype, "categories", ())}

    def in_type(level: Any) -> Any:
        key = loosely(word := as_word(level))
        if own.series.dtype == nw.Boolean:
            return TRUTHS.get(key, level)
        if own.series.dtype.is_numeric():
            number = TRUTHS.get(key, key)
            return level if isinstance(number, str) else float(number)
        return word if own.series.dtype == nw.String else declared.get(word, level)

    levels = column.values(new)
    return [
        spelt[at] if at in spelt else in_type(level)
        for at, level in zip(new.tolist(), levels, strict=True)
    ]


def number_cells(own: Cells, column: NumberColumn, new: Floats, declared: Declared) -> list[Any]:
    """Return numbers, dates or durations in the column's type."""
    dtype = own.series.dtype
    stored = (
        [] if dtype == nw.String or dtype.is_numeric() or dtype.is_temporal() else own.distinct[0]
    )
    is_text = dtype == nw.String or {type(value) for value in stored} == {str}
    if column.form != "plain":
        # An estimate is not exact to the second, and not every type holds fractions of one.
        step = 86_400 if dtype == nw.Date else 1
        values = column.values(np.rint(new / step) * step).tolist()
        return list(map(str, values)) if is_text else values
    if is_text:
        mark = declared.decimal or column.notation.decimal
        return [as_text(number, column.notation, mark) for number in new.tolist()]
    if dtype.is_decimal():
        last, context = decimal.Decimal(10) ** -getattr(dtype, "scale", 0), decimal.Context(400)
        return [decimal.Decimal(repr(x)).quantize(last, context=context) for x in new.tolist()]
    return list(map(int, np.rint(new))) if dtype.is_integer() else list(new.tolist())


def unread(table: Table, column: Column, encoder: TableEncoder, unseen: dict[str, Mask]) -> Any:
    """Mark the cells that have a value which the map cannot use: a new level, or another unit."""
    own = table.columns[column.source]
    if isinstance(column, NumberColumn) and column.notation.other_units and own.storage != "number":
        return in_other_units(text_of(table, own, encoder._declared(table)), column.notation)
    return unseen.get(column.name, np.False_)


def filled_vectors(own: Cells, cells: list[Floats], new: list[Floats]) -> nw.Series[Any]:
    old, estimates = np.column_stack(cells), np.column_stack(new)
    rows = np.flatnonzero((np.isnan(old) & ~np.isnan(estimates)).any(1))
    vectors = np.where(np.isnan(old[rows]), estimates[rows], old[rows])
    return replaced(own.series, rows, vectors.tolist()) if len(rows) else own.series


def filled_columns(
    table: Table, encoder: TableEncoder, coded: Coded, estimates: list[Floats]
) -> Iterator[nw.Series[Any]]:
    unseen = encoder.unseen(table)
    for name, group in groupby(zip(*coded, estimates, strict=True), lambda own: own[0].source):
        columns, all_cells, all_new = map(list, zip(*group, strict=True))
        own, column, cells, new = table.columns[name], columns[0], all_cells[0], all_new[0]
        if getattr(column, "vector", None):
            yield filled_vectors(own, all_cells, all_new)
            continue
        wanted = np.isnan(cells) & ~np.isnan(new) & ~unread(table, column, encoder, unseen)
        if not len(rows := np.flatnonzero(wanted)):
            continue
        if isinstance(column, CategoryColumn):
            values = level_cells(own, column, cells, new[rows])
        elif column.form == "ordered":
            values = level_cells(own, column, cells, column.nearest_ranks(new[rows]))
        else:
            values = number_cells(own, column, new[rows], encoder._declared(table))
        yield replaced(own.series, rows, values)


def filled_frame(table: Table, encoder: TableEncoder, coded: Coded, estimates: list[Floats]) -> Any:
    """Return a copy of the frame with these estimates of its cells where it has no value."""
    return (
        table.frame.clone()
        .with_columns(*filled_columns(table, encoder, coded, estimates))
        .to_native()
    )
