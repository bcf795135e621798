"""The options and the result that all file readers share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from uncrease_ref import Indices

MOST_LISTED = 8  # line numbers in a note, so that it fits on a line of a terminal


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


def skipped_note(lines: list[int], reason: str) -> list[str]:
    """Say which lines were skipped, if any were."""
    listed = ", ".join(map(str, lines[:MOST_LISTED]))
    if len(lines) > MOST_LISTED:
        listed += f" and {len(lines) - MOST_LISTED:,} more"
    subject = f"Line {listed} was" if len(lines) == 1 else f"Lines {listed} were"
    return [f"{subject} skipped as {reason}."] if lines else []


def nothing_left(options: ReadOptions) -> str:
    """Say that a file has no rows, and whether the options may be the cause."""
    skipping = options.skip or options.skip_footer
    return "it is empty" + " after --skip and --skip-footer" * bool(skipping)
