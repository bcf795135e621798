"""A file as named columns, without its title, comments and empty rows."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc
from pyarrow import parquet

from uncrease._tables.read import layout, source
from uncrease._tables.read.cells import (
    Cells,
    Utf8,
    as_text,
    split,
    with_single_spaces,
    with_sound_quotes,
)
from uncrease._tables.read.file import File, ReadOptions
from uncrease._tables.read.layout import Row
from uncrease._tables.words import NUMBER_GAPS, is_number
from uncrease_ref import Indices

# These decide the layout.
HEAD_ROWS = 1000
HEAD_CELLS = 100_000


class Table(NamedTuple):
    names: list[str]  # empty where the file gives none
    cells: Cells
    head: list[Row]
    separator: str  # empty for a file that is not text
    skipped: list[int]  # the lines of titles and comments
    categorical: frozenset[str] = frozenset()  # the columns that the file declares so

    def title(self, column: int) -> str:
        return self.names[column] or str(column + 1)

    def find(self, name: str, by_position: bool = True) -> int:
        """Find a column by its name, by that name in any case, or by its position from 1."""
        for fold in (str, str.casefold):
            found = [at for at, own in enumerate(self.names) if fold(own) == fold(name.strip())]
            if len(found) > 1:
                raise ValueError(f"{len(found)} columns are named {name!r}")
            if found:
                return found[0]
        if by_position and name.isdecimal() and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        raise ValueError(
            f"there is no column {name!r}; there are {[*filter(None, self.names)][:20]}"
        )

    def find_all(self, lists: list[str]) -> list[int]:
        """Find the columns of options that each give a name, or several with commas between."""
        return [
            self.find(name)
            for given in lists
            for name in ([given] if given in self.names else given.split(","))
        ]


def head_of(cells: Cells) -> list[Row]:
    head = cells.rows(slice(min(HEAD_ROWS, max(20, HEAD_CELLS // len(cells.columns)))))
    rows = map(list, zip(*(as_text(column).to_pylist() for column in head.columns), strict=True))
    return list(map(Row, head.lines.tolist(), rows, head.widths.tolist()))


def without(cells: Cells, rows: Indices) -> Cells:
    return cells.rows(np.delete(np.arange(len(cells.lines)), rows)) if len(rows) else cells


def empty_rows(cells: Cells) -> Indices:
    rows = np.arange(len(cells.lines))
    for column in cells.columns:
        if len(rows):
            rows = rows[pc.equal(as_text(column.take(rows)), "").to_numpy()]
    return rows


def comment_rows(cells: Cells, width: int) -> Indices:
    """Find the lines that begin with a comment mark, and can't be rows with an id like #12."""
    first = as_text(cells.columns[0])
    marked = pc.or_(*(pc.starts_with(first, mark) for mark in layout.COMMENT_MARKS)).to_numpy()
    plain, rows = np.flatnonzero(~marked), np.flatnonzero(marked)
    others = [c for c in first.take(plain[:HEAD_ROWS]).to_pylist() if c.lower() not in NUMBER_GAPS]
    comments = cells.widths[rows] != width
    if 2 * sum(map(is_number, others)) > len(others):
        spaced = pc.match_substring_regex(first.take(rows), "^.( |$)").to_numpy()
        errors = pc.match_substring_regex(first.take(rows), "^#(N/A|[A-Z/0]+[!?])$").to_numpy()
        comments |= spaced | ((rows < plain[0]) & ~errors)  # a spreadsheet's errors are cells
    return rows.compress(comments)


def split_text(text: Utf8, given: str | None) -> tuple[Cells, str, int]:
    """Give the rows that are not empty, their separator and their usual width."""
    end = 0
    for _ in range(HEAD_ROWS):
        end = text.find(b"\n", end) + 1 or len(text)
    lines = layout.plain_lines(text[:end].decode())[:HEAD_ROWS]
    separator = {"tab": "\t", r"\t": "\t", "space": " "}.get(given or "", given)
    separator = separator or layout.detect_separator(lines)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise ValueError(f"--sep {separator} must be one ASCII character, 'tab' or 'space'")
    width = layout.usual([len(line.split(separator.strip(" ") or None)) or 1 for line in lines])
    text = with_single_spaces(text) if separator == " " else text
    cells = split(
        with_sound_quotes(text, separator) if b'"' in text else text or b"\n", separator, width
    )
    return without(cells, empty_rows(cells)), separator, width


def text_table(text: Utf8, given: str | None, header: str | None, known: list[str]) -> Table:
    """A header is detected, unless `header` is given or the first row has the `known` names."""
    cells, separator, width = split_text(text, given)
    marked = comment_rows(cells, width)
    comments, cells = cells.rows(marked), without(cells, marked)
    if not (rows := head_of(cells)):
        raise ValueError("it is empty")
    start = layout.count_titles(rows)
    if header == "no":  # then a title with a cell for each column may be a row with gaps
        start = next(at for at, row in enumerate(rows) if at == start or row.width >= width)
    first, names = rows[start], [""] * len(cells.columns)
    skipped = sorted([*comments.lines.tolist(), *cells.lines[:start].tolist()])
    above = int(np.searchsorted(comments.lines, first.line))
    commented = None
    if above and header != "no" and any(map(is_number, first.cells)):
        [comment] = head_of(comments.rows(slice(above - 1, above)))
        commented = layout.names_in_comment(comment, width, separator, header == "yes")
    spelt = set(map(str.casefold, first.cells))
    fitted = header is None and known and spelt.issuperset(map(str.casefold, known))
    said = fitted or (header == "yes" and not commented)
    if said or (header is None and layout.detect_header(rows[start:], start > 0)):
        names, start = layout.column_names(first, rows[start + 1 :]), start + 1
        names[0] = names[0].removeprefix("# ")
    elif commented:
        names = commented
        skipped.remove(comment.line)
    cells = cells.rows(slice(start, None))
    return Table(names, cells, head_of(cells), separator, skipped)


def parquet_table(content: bytearray) -> Table:
    file = parquet.ParquetFile(pa.BufferReader(content))
    source.check_fits(8 * file.metadata.num_rows * file.metadata.num_columns)
    table = file.read()
    columns = [
        pa.chunked_array([list(map(str, c.to_pylist()))], pa.string()) if c.type.num_fields else c
        for c in table.columns
    ]
    described = (table.schema.pandas_metadata or {}).get("columns", [])
    categorical = frozenset(c["name"] for c in described if c["pandas_type"] == "categorical")
    cells = Cells(columns, np.arange(len(table)) + 1, np.full(len(table), table.num_columns))
    names = ["" if name.startswith("__index_level_") else name for name in table.column_names]
    return Table(names, cells, head_of(cells) if names else [], "", [], categorical)


def read_file(path: Path, options: ReadOptions) -> File:
    known = list(options.known)
    content, kind = source.read_bytes(path), source.format_of(path)
    if kind == ".parquet":
        table = parquet_table(content)
    elif kind == ".xlsx":
        table = text_table(source.sheet_as_csv(content, options.sheet), ",", options.header, known)
        widths = np.full_like(table.cells.widths, len(table.names))  # a sheet omits empty cells
        table = table._replace(cells=table.cells._replace(widths=widths), separator="")
    else:
        text = source.as_utf8(content, options.encoding)
        table = text_table(text, options.sep, options.header, known)
    if not table.head:
        raise ValueError("it has no rows of numbers")
    columns = table.cells.columns
    used = [at for at, c in enumerate(columns) if table.names[at] or any(as_text(c).to_pylist())]
    return File(table.names, columns, used, table.cells.lines, table.separator, [], [])
