"""The first and last rows of a table as text, from which its header and footer are detected."""

import re
from collections import Counter
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from uncrease._tables.patterns import NUMBER_MISSING_MARKS, is_number, is_quantity

# The sample from the top has this many rows, which outnumber any title and take milliseconds.
HEAD_ROWS = 1000
# A wide table's sample has about this many cells instead, but never fewer rows than END_ROWS.
HEAD_CELLS = 100_000
# Notes above or below a table are looked for in this many rows, which is about a screenful.
END_ROWS = 20


class Row(NamedTuple):
    line: int
    place: int  # among all rows, empty ones too; a row of text may span several lines
    cells: list[str]  # stripped, and padded to the widest row
    width: int  # as written

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def quoted(self) -> str:
        """Return the line and its first cells, for a message."""
        cells = ", ".join(" ".join(cell.split())[:40] for cell in self.filled[:4])
        return f"line {self.line} ({cells})"


class ColumnSummary(NamedTuple):
    counts: Counter[str]  # of the cells that are not missing values
    unit: str | None  # that of most cells: "" for bare numbers, and None if they are not numbers


def head_size(columns: int) -> int:
    return min(HEAD_ROWS, max(END_ROWS, HEAD_CELLS // columns))


def usual(counts: list[int]) -> int:
    """Return the commonest count, and of equally common ones the latest: titles come first."""
    return Counter(reversed(counts)).most_common(1)[0][0]


def is_missing_mark(cell: str) -> bool:
    return cell.lower() in NUMBER_MISSING_MARKS


@lru_cache(HEAD_CELLS)  # the same rows are summarised for the header, and again without it
def unit_of(cell: str) -> str | None:
    """Return what a number has besides digits and punctuation, such as $ or kg. Text gives None."""
    if is_number(cell):
        return ""
    return re.sub(r"[-+−0-9.,'’()\s]", "", cell) if is_quantity(cell) else None


def summarise(rows: list[Row], width: int) -> list[ColumnSummary]:
    """Count each column's cells, and tell whether it is mostly numbers."""
    columns = []
    for column in zip(*(row.cells for row in rows), strict=True) if rows else [()] * width:
        cells = list(filterfalse(is_missing_mark, column))
        units = list(map(unit_of, cells))
        # A unit that most cells have is the middle one, once the units are sorted.
        unit = sorted(units, key=repr)[len(units) // 2] if units else None
        is_usual = 2 * units.count(unit) > len(units)
        columns.append(ColumnSummary(Counter(cells), unit if is_usual else None))
    return columns
