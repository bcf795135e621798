"""The options and the result that all file readers share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from uncrease_ref import Indices

MOST_LISTED = 8  # line numbers or names in a note, so that it fits on a line of a terminal


class ReadOptions(NamedTuple):
    """The command line's options for reading. What is None is detected."""

    sep: str | None = None
    header: str | None = None  # "yes" or "no"
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    skip: int = 0  # lines or sheet rows to drop from the top, blank ones counted
    skip_footer: int = 0  # rows to drop from the end, blank ones not counted
    header_rows: int | None = None  # blank ones counted; the first gives the names
    known: Sequence[str] = ()  # a fitted model's columns: a row that has them all is the header


class File(NamedTuple):
    """A table's columns, without its title, header, comments and empty rows."""

    names: list[str]  # one per column, "" where the file gives none; they may repeat
    columns: list[Any]  # pyarrow's ChunkedArrays; those of delimited text hold strings as written
    used: list[int]  # the positions of the columns that have a name or any cell
    lines: Indices  # the line or sheet row on which each row begins; for Parquet, the row from 1
    separator: str  # "" for a workbook or Parquet
    row_names: list[int]  # the positions of the columns that the file declares as its index
    notes: list[str]  # sentences for the user, such as which lines were skipped
    all_lines: Indices  # those that --skip-footer counts: `lines`, comments and a skipped footer

    def rows_from(self, row: int) -> int:
        """Return the value of --skip-footer that drops this row and all after it."""
        return int(np.count_nonzero(self.all_lines >= self.lines[row]))


def listed(items: Sequence[object]) -> str:
    """Join the first few items with commas, and count the others."""
    more = f" and {len(items) - MOST_LISTED:,} more" * (len(items) > MOST_LISTED)
    return ", ".join(map(str, items[:MOST_LISTED])) + more


def skipped_note(lines: list[int], reason: str) -> list[str]:
    """Say which lines were skipped, if any were."""
    subject = f"Line {lines[0]} was" if len(lines) == 1 else f"Lines {listed(lines)} were"
    return [f"{subject} skipped as {reason}."] if lines else []


def nothing_left(options: ReadOptions) -> str:
    """Say that a file has no rows, and whether the options may be the cause."""
    skipping = options.skip or options.skip_footer
    return "it is empty" + " after --skip and --skip-footer" * bool(skipping)
