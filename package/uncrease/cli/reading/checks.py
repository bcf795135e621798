"""Rows that would be misread: cut short, run together, or summing up the others."""

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc

from uncrease._tables.words import GAPS, composed, folded
from uncrease.cli.reading.cells import as_text
from uncrease.cli.reading.table import Table
from uncrease_ref import Floats, Indices

SUMMARIES = ["total", "grand total", "subtotal", "sum"], ["mean", "average"]


def rows_matching(table: Table, column: int, pattern: str) -> Indices:
    found = pc.match_substring_regex(
        as_text(table.cells.columns[column]), pattern, ignore_case=True
    )
    return np.flatnonzero(found.to_numpy())


def used_columns(table: Table) -> list[int]:
    """Give the columns with a name or cells. One that few rows reach holds stray cells."""
    used, named = [], any(table.names)
    for column, name in enumerate(table.names):
        rows = np.zeros(0, np.int64) if name else rows_matching(table, column, ".")
        reached = 2 * np.count_nonzero(table.cells.widths > column) > len(table.cells.lines)
        if len(rows) and (not reached or (named and 2 * len(rows) < len(table.cells.lines))):
            line = table.cells.lines[rows[0]]
            raise ValueError(f"line {line} has a stray cell in column {column + 1}")
        used += [column] * bool(name or len(rows))
    return used


def check_widths(table: Table, needed: int) -> None:
    lines, widths = table.cells.lines, table.cells.widths
    for row in np.flatnonzero(widths < needed)[:1]:
        raise ValueError(f"line {lines[row]} ends after {widths[row]} of {needed} cells")


def check_quotes(table: Table, column: int, separators: int) -> None:
    """Refuse a cell that holds a whole line of the table."""
    mark = rf"\x{ord(table.separator):02x}"
    swallowed = rf"({mark}[^{mark}\r\n]*){{{min(max(separators, 1), 100)}}}[\r\n]"
    for row in rows_matching(table, column, swallowed)[:1]:
        line = table.cells.lines[row]
        raise ValueError(f"line {line} has a quote that is not closed until a later line")


def sums_up(values: Floats, row: int, mean: bool) -> bool:
    """Tell whether a row holds the sum or the mean of the others, as a sheet would round it."""
    others = np.ma.masked_invalid(np.delete(values, row, 0))
    with np.errstate(all="ignore"):
        errors = abs(values[row] - (others.mean(0) if mean else others.sum(0)))
        close = np.ma.masked_invalid(errors / others.std(0)).compressed() < 0.05
    return len(others) > 2 and len(close) > 0 and bool(close.all())


def check_totals(table: Table, column: int, values: Floats) -> None:
    """Such words are also answers, so they count among ids, or where the numbers agree."""
    lines, text = table.cells.lines, as_text(table.cells.columns[column])
    words = pc.ascii_rtrim(pc.ascii_lower(text), ":s")
    totals, means = (np.flatnonzero(pc.is_in(words, pa.array(own)).to_numpy()) for own in SUMMARIES)
    rows = []
    if 0 < len(totals) < len(lines) / 2:
        is_id = 2 * pc.count_distinct(text).as_py() > len(lines)
        rows += [totals[0]] * (is_id or len(totals) == 1 or sums_up(values, totals[-1], False))
    if len(means) == 1 and sums_up(values, means[0], mean=True):
        rows.append(means[0])
    if not text[-1].as_py() and sums_up(values, -1, mean=False):
        rows.append(len(lines) - 1)
    if rows:
        raise ValueError(
            f"line {lines[rows[0]]} looks like a row of totals; remove it, or give it another id"
        )


def check_spellings(table: Table, column: int, advice: str = "") -> None:
    text, spellings = as_text(table.cells.columns[column]), dict[str, str]()
    for word in pc.unique(text).to_pylist():
        if (first := spellings.setdefault(folded(word), composed(word))) != composed(word):
            if folded(word) in GAPS:
                continue
            line = table.cells.lines[pc.index(text, word).as_py()]
            raise ValueError(
                f"line {line}, column {table.title(column)!r}: {word!r} and {first!r} differ only"
                f" in case or form{advice}"
            )
