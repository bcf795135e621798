"""What a reader is told, and what it gives."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from uncrease_ref import Indices


class ReadOptions(NamedTuple):
    """The command line's options for reading. What is None is detected."""

    sep: str | None = None
    header: str | None = None  # "yes" or "no"
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    skip: int = 0  # lines or sheet rows to drop from the top, blank ones counted
    skip_footer: int = 0  # rows to drop from the end, blank ones not counted
    header_rows: int | None = None  # the first gives the names, and the others are skipped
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
