"""Rows that would be misread: notes, stray cells, and rows cut short or run together."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pyarrow import compute as pc

from uncrease._tables.patterns import is_quantity
from uncrease._tables.read.non_data_rows import footer_start
from uncrease._tables.read.row_sample import END_ROWS, Row, is_missing_mark, usual
from uncrease._tables.read.splitting import RawColumns, is_filled
from uncrease_ref import Indices

# Gives the value of --skip-footer that drops a line and all after it.
RowsFrom = Callable[[int], int]


def footer_advice(cells: RawColumns, wrong: Indices, rows_from: RowsFrom) -> str:
    """Offer --skip-footer if the wrong rows are the last few, and there are none between them."""
    if len(wrong) > END_ROWS or wrong[0] + len(wrong) < len(cells.lines):
        return ""
    return f"; pass --skip-footer {rows_from(cells.lines[wrong[0]])} if the table ends above it"


def check_footer(head: list[Row], tail: list[Row], rows_from: RowsFrom) -> None:
    if row := footer_start(head, tail):
        raise ValueError(
            f"{row.quoted} looks like a note below the table: pass --skip-footer"
            f" {rows_from(row.line)} to leave it out"
        )


def used_columns(names: list[str], cells: RawColumns, rows_from: RowsFrom) -> list[int]:
    """Return the columns with a name or cells. Refuse an unnamed, mostly empty one."""
    used, named, count = [], any(names), len(cells.lines)
    for at, (name, column) in enumerate(zip(names, cells.columns, strict=True)):
        if not name:
            reached = 2 * np.count_nonzero(cells.widths > at) > count
            if reached and not named and is_filled(column[:1])[0]:
                used.append(at)  # without a pass over all its cells
                continue
            rows = np.flatnonzero(is_filled(column))
            if not len(rows):
                continue
            if not reached or (named and 2 * len(rows) < count):
                advice = footer_advice(cells, rows, rows_from) or "; remove it or name the column"
                line = cells.lines[rows[0]]
                raise ValueError(f"line {line} has a stray cell in column {at + 1}{advice}")
        used.append(at)
    return used


def check_widths(cells: RawColumns, needed: int, rows_from: RowsFrom) -> None:
    if len(rows := np.flatnonzero(cells.widths < needed)):
        raise ValueError(
            f"line {cells.lines[rows[0]]} ends after {cells.widths[rows[0]]} of {needed} cells"
            + footer_advice(cells, rows, rows_from)
        )


def holds_rows(text: str, separator: str, width: int, numeric: list[int]) -> bool:
    """Return whether most of the lines of a text, and two at least, would be rows of the table."""
    if not numeric and f"{separator} " in text:  # prose, with nothing to show otherwise
        return False
    lines = [line.split(separator) for line in text.splitlines() if line]
    fitting = sum(
        len(line) == width
        and all(
            is_missing_mark(line[at].strip()) or is_quantity(line[at].strip()) for at in numeric
        )
        for line in lines
    )
    return fitting > max(1, len(lines) // 2)


def rows_where(found: Any) -> Indices:
    return np.flatnonzero(found.fill_null(False).to_numpy())


def check_quotes(cells: RawColumns, separator: str, numeric: list[int]) -> None:
    """Refuse a number with an opening quote alone, and a quoted cell that holds whole rows."""
    for at in numeric:
        for row in rows_where(pc.starts_with(cells.columns[at], '"'))[:1]:
            raise ValueError(f"line {cells.lines[row]} has a quote that is not closed")
    width = usual(cells.widths[:END_ROWS].tolist())
    numeric = [at for at in numeric if at < width]
    extra_lines = np.diff(cells.lines - cells.places, append=-1)  # not known for the last row
    long = cells.rows(np.flatnonzero(extra_lines))
    for at, column in enumerate(long.columns if width > 1 else []):
        for row in rows_where(pc.greater_equal(pc.count_substring(column, separator), width - 1)):
            after = int(long.widths[row]) - 1 - at
            text = separator * at + column[row].as_py() + separator * after
            if holds_rows(text, separator, width, numeric):
                raise ValueError(
                    f"line {long.lines[row]} has a quote that is not closed until a later line"
                )
