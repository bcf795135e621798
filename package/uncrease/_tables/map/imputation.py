"""Writes estimates into the empty cells of a frame. Its other cells and its types stay."""

import datetime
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
from uncrease._tables.schema.arrow_types import in_type_of
from uncrease._tables.schema.cells import Cells, as_word
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.levels import TRUTHS, loosely
from uncrease._tables.schema.numbers import text_of
from uncrease._tables.schema.units import Notation, in_other_units
from uncrease_ref import Floats, Mask

STEPS = {"s": 1, "ms": 1e-3}  # the seconds in a unit of time; finer ones get microseconds


def as_text(number: float, notation: Notation, mark: str) -> str:
    """Write a number as its column would: money in cents, and others with six digits or more."""
    sign, unit = "-" * (number < 0), notation.unit
    is_money = re.fullmatch(CURRENCY, unit) is not None
    count = max(6, len(f"{abs(number):.0f}"))
    digits = np.format_float_positional(abs(number), count, fractional=False, trim="-")
    digits = (f"{abs(number):.2f}" if is_money and number % 1 else digits).replace(".", mark or ".")
    if is_money and mark != ",":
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


def python_type(own: Cells) -> type | None:
    """Return the type that a column's cells have in Python, if they share one."""
    if own.series.dtype == nw.String:
        return str
    values = own.distinct[0] if own.series.dtype in (nw.Object, nw.Categorical) else []
    kinds = set(map(type, values or own.series.drop_nulls()[:1].to_list()))
    return kinds.pop() if len(kinds) == 1 else None


def time_cells(own: Cells, column: NumberColumn, seconds: Floats) -> list[Any]:
    """Return dates, times of day or durations, no finer than the column's type can hold."""
    kind, dtype = python_type(own), own.series.dtype
    is_day, is_clock = (
        kind is datetime.date or dtype == nw.Date,
        kind is datetime.time or dtype == nw.Time,
    )
    step = 86_400 if is_day else STEPS.get(getattr(dtype, "time_unit", "s"), 1e-6)
    values = column.values(np.rint(seconds / step) * step).tolist()
    if is_clock:
        return [(datetime.datetime.min + value).time() for value in values]
    if kind is str:
        return list(map(str, values))
    return [value.date() for value in values] if is_day else list(values)


def number_cells(own: Cells, column: NumberColumn, new: Floats, declared: Declared) -> list[Any]:
    """Return numbers in the column's type."""
    kind, dtype = python_type(own), own.series.dtype
    if kind is str:
        mark = declared.decimal or column.notation.decimal
        return [as_text(number, column.notation, mark) for number in new.tolist()]
    if dtype.is_decimal() or kind is decimal.Decimal:
        last, context = decimal.Decimal(10) ** -getattr(dtype, "scale", 6), decimal.Context(400)
        return [decimal.Decimal(repr(x)).quantize(last, context=context) for x in new.tolist()]
    return list(map(int, np.rint(new))) if dtype.is_integer() or kind is int else list(new.tolist())


def known_but_unused(
    table: Table, column: Column, encoder: TableEncoder, unseen: dict[str, Mask]
) -> Any:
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
        wanted = (
            np.isnan(cells) & ~np.isnan(new) & ~known_but_unused(table, column, encoder, unseen)
        )
        if not len(rows := np.flatnonzero(wanted)):
            continue
        if isinstance(column, CategoryColumn):
            values = level_cells(own, column, cells, new[rows])
        elif column.form == "ordered":
            values = level_cells(own, column, cells, column.nearest_ranks(new[rows]))
        elif column.form != "plain":
            values = time_cells(own, column, new[rows])
        else:
            values = number_cells(own, column, new[rows], encoder._declared(table))
        yield in_type_of(replaced(own.series, rows, values), own.stored)


def filled_frame(table: Table, encoder: TableEncoder, coded: Coded, estimates: list[Floats]) -> Any:
    """Return a copy of the frame with these estimates of its cells where it has no value."""
    return (
        table.frame.clone()
        .with_columns(*filled_columns(table, encoder, coded, estimates))
        .to_native()
    )
