"""Delimited text as named columns, without its title, comments and empty rows."""

import re

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import compute as pc

from uncrease._tables.patterns import is_number, is_quantity
from uncrease._tables.read import malformed_rows
from uncrease._tables.read.file import File, ReadOptions, nothing_left, skipped_note
from uncrease._tables.read.header import count_titles, find_header
from uncrease._tables.read.row_sample import (
    END_ROWS,
    HEAD_ROWS,
    Row,
    head_size,
    is_missing_mark,
    summarise,
    usual,
)
from uncrease._tables.read.separators import COMMENT_MARKS, choose_separator, plain_lines
from uncrease._tables.read.splitting import (
    LONGEST_LINE,
    RawColumns,
    Utf8,
    as_text,
    is_filled,
    quotes_after_first_line,
    split,
    with_single_spaces,
    with_sound_quotes,
)
from uncrease_ref import Indices


def sample(cells: RawColumns, chosen: slice | Indices) -> list[Row]:
    part = cells.rows(chosen)
    # Arrow is called once for all columns, since a table may have thousands of them.
    chunks = [chunk for column in part.columns for chunk in column.chunks]
    words = as_text(pa.chunked_array(chunks, pa.string()).combine_chunks()).to_pylist()
    rows = (words[row :: len(part.lines)] for row in range(len(part.lines)))
    return list(map(Row, part.lines.tolist(), part.places.tolist(), rows, part.widths.tolist()))


def end_of_lines(text: Utf8, count: int) -> int:
    end = 0
    while count and end < len(text):
        end, count = text.find(b"\n", end) + 1 or len(text), count - 1
    return end


def empty_rows(cells: RawColumns) -> Indices:
    rows = np.flatnonzero(~is_filled(cells.columns[0]))
    for column in cells.columns[1:]:
        if len(rows):
            rows = rows[~is_filled(column.take(rows))]
    return rows


def split_text(text: Utf8, options: ReadOptions) -> tuple[RawColumns, str, int]:
    """Return the rows that are not empty, their separator and their usual width."""
    if options.skip:
        text = text[end_of_lines(text, options.skip) :]
    end = min(end_of_lines(text, HEAD_ROWS), text.find(b"\n", LONGEST_LINE) + 1 or len(text))
    lines = plain_lines(text[:end].decode(), options.skip_footer if end == len(text) else 0)
    separator = choose_separator(lines, options.sep)
    if separator == " ":
        text, lines = with_single_spaces(text), [" ".join(line.split()) for line in lines]
    width = usual([line.count(separator) + 1 for line in lines])
    text = with_sound_quotes(text, separator) if b'"' in text else text or b"\n"
    cells = split(text, separator, width, options.skip + 1)
    return cells.without(empty_rows(cells)), separator, width


def comment_rows(cells: RawColumns, separator: str, width: int) -> Indices:
    """Find the lines that begin with a comment mark, and can't be rows with an id like #12."""
    first = as_text(cells.columns[0]).combine_chunks()  # which each `take` would do again
    marked = np.asarray(pc.or_(*(pc.starts_with(first, mark) for mark in COMMENT_MARKS)))
    plain, rows = np.flatnonzero(~marked), np.flatnonzero(marked)

    def matching(pattern: str) -> NDArray[np.bool_]:
        return np.asarray(pc.match_substring_regex(first.take(rows), pattern), bool)

    comments = cells.widths[rows] != width
    if len(plain) and separator != " ":  # a row may leave out its last cells
        comments &= ~(matching(r"^#\S+$") & (cells.widths[rows] > 1) & (rows > plain[0]))
    others = [
        cell for cell in first.take(plain[:HEAD_ROWS]).to_pylist() if not is_missing_mark(cell)
    ]
    if 2 * sum(map(is_number, others)) > len(others):
        errors = matching("^#(N/A|[A-Z/0]+[!?])$")  # a spreadsheet's errors are cells
        comments |= matching("^.( |$)") | ((rows < plain[0]) & ~errors)
    elif len(rows) and len(plain) and not any(map(is_quantity, sample(cells, plain[:1])[0].cells)):
        comments |= matching("^# ") & (rows < plain[0])  # a remark above the header
    return rows.compress(comments)


def names_in_comment(comment: Row, width: int, separator: str, said: bool) -> list[str] | None:
    """Read a comment as a header, as NumPy writes one, if it has a name for each column.

    The names must be words, unless the user `said` that there is a header.
    """
    cells = list(comment.cells)
    if separator == " " and cells[0] in COMMENT_MARKS:
        cells = [*cells[1:], ""]
    cells[0] = re.sub("^# *(?=[^ ])", "", cells[0])
    fits = all(cells[:width]) and not any(cells[width:])
    return cells if fits and (said or not any(map(is_number, cells))) else None


def over_row_names(names: list[str], header: Row, rows: list[Row]) -> list[str]:
    """Shift a header that leaves out the row names, as R writes it."""
    width = len(header.filled)
    short = all(names[:width]) and header.width == width < len(names)
    shifted = short and all(row.cells[0] and row.width > width for row in rows)
    return ["", *names[:-1]] if shifted and any(row.cells[width] for row in rows) else names


def read_top(
    rows: list[Row], comments: RawColumns, separator: str, width: int, options: ReadOptions
) -> tuple[list[str], int, list[str]]:
    """Return the column names, the count of rows above the data, and notes on what was skipped."""
    start = count_titles(rows, options)
    if options.header == "no":  # then a full-width title may be a row with missing values
        start = next(at for at, row in enumerate(rows) if at == start or row.width >= width)
    skipped = sorted([*comments.lines.tolist(), *(row.line for row in rows[:start])])
    first, commented = rows[start], None
    above = int(np.searchsorted(comments.lines, first.line))
    if above and options.header != "no" and any(map(is_quantity, first.cells)):
        [comment] = sample(comments, slice(above - 1, above))
        commented = names_in_comment(comment, width, separator, options.header == "yes")
    if commented and options.header and (options.header_rows or 1) == 1:
        options = options._replace(header="no")  # the comment is the header that was promised
    names, size = find_header(rows[start:], options, start > 0)
    if size:
        names = over_row_names(names, first, rows[start + size :])
        names[0] = names[0].removeprefix("# ")
    elif commented:
        names = commented
        skipped.remove(comment.line)
    notes = skipped_note(skipped, "a title or a comment")
    further = [row.line for row in rows[start + 1 : start + size]]
    notes += skipped_note(further, "part of the header")
    return names, start + size, notes


def read_text(text: Utf8, options: ReadOptions) -> File:
    cells, separator, width = split_text(text, options)
    lines, end = cells.lines, max(len(cells.lines) - options.skip_footer, 0)
    cells = cells.rows(slice(end))
    marked = comment_rows(cells, separator, width) if end else np.zeros(0, np.int64)
    comments, cells = cells.rows(marked), cells.without(marked)
    head = slice(head_size(len(cells.columns)) + (options.header_rows or 0))
    if not (rows := sample(cells, head)):
        raise ValueError(nothing_left(options))
    names, start, notes = read_top(rows, comments, separator, width, options)
    cells, rows = cells.rows(slice(start, None)), rows[start:]

    def rows_from(line: int) -> int:
        return len(lines) - int(np.searchsorted(lines, line))

    columns = summarise(rows, len(names))
    numeric = [at for at, column in enumerate(columns) if column.unit is not None]
    if quotes_after_first_line(text) if start else b'"' in text:  # often only the header has any
        malformed_rows.check_quotes(cells, separator, numeric)
    malformed_rows.check_footer(rows, sample(cells, slice(-END_ROWS, None)), rows_from)
    used = malformed_rows.used_columns(names, cells, rows_from)
    needed = max([min(2, len(used)), *(at + 1 for at in numeric)])
    malformed_rows.check_widths(cells, needed, rows_from)
    notes += skipped_note(lines[end:].tolist(), "a footer")
    return File(names, cells.columns, used, cells.lines, separator, [], notes, lines)
