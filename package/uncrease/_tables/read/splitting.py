"""Text as columns of cells. Every line is kept, however many cells it has."""

import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc
from pyarrow import csv

from uncrease._backend import require_memory
from uncrease_ref import Indices

# pyarrow spends kilobytes on each column, however few rows it has.
MOST_COLUMNS = 1_000_000
# A line must fit in one of pyarrow's blocks. This many bytes hold a million numbers in full.
LONGEST_LINE = 2**25
# Small blocks stay in the cache and divide evenly among threads, but each splits every column.
LEAST_BLOCK, BLOCK_PER_COLUMN = 2**22, 2**15
QUOTED = r'"[^"]*(?:""[^"]*)*"'

Utf8 = bytes | bytearray


class RawColumns(NamedTuple):
    columns: list[Any]  # pyarrow arrays
    lines: Indices  # on which each row begins
    places: Indices  # each row's position among all rows, empty ones too
    widths: Indices  # each row's count of cells as written

    def rows(self, chosen: slice | Indices) -> "RawColumns":
        lines = self.lines[chosen]
        if not isinstance(chosen, slice) and len(lines):
            columns = [column.take(chosen) for column in self.columns]
        elif len(lines) < len(self.lines):
            start = chosen.indices(len(self.lines))[0] if isinstance(chosen, slice) else 0
            columns = [column.slice(start, len(lines)) for column in self.columns]
        else:
            columns = self.columns
        return RawColumns(columns, lines, self.places[chosen], self.widths[chosen])

    def without(self, rows: Indices) -> "RawColumns":
        kept = len(self.lines) - len(rows)
        if not len(rows) or rows[0] == kept:  # dropping the last rows needs no copy
            return self.rows(slice(kept))
        return self.rows(np.delete(np.arange(len(self.lines)), rows))


def as_text(column: Any) -> Any:
    return pc.utf8_trim_whitespace(column.cast(pa.string()).fill_null(""))


def is_filled(column: Any) -> Any:
    """Return for each cell whether it holds more than spaces, as a NumPy array."""
    is_text = pa.types.is_string(column.type)
    return (pc.not_equal(as_text(column), "") if is_text else column.is_valid()).to_numpy()


def with_single_spaces(text: Utf8) -> Utf8:
    text = re.sub(rb'("[^"\n]*")|[ \t]{2,}|\t', lambda match: match[1] or b" ", text)
    return re.sub(rb"(?m)^ | (?=\r?$)", b"", text)


def with_sound_quotes(text: Utf8, separator: str) -> Utf8:
    """Escape cells with an unmatched opening quote, which pyarrow would drop or read past."""
    end = text.find(b"\n", max(text.rfind(b'"'), 0)) + 1 or len(text)  # often only the header
    ends, quoting = rf"\x{ord(separator):02x}\r\n", text[:end].decode()
    cell = rf'(?:{QUOTED}| *(?:[^" {ends}][^{ends}]*)?)'
    whole = pa.scalar(quoting, pa.large_string())
    if pc.match_substring_regex(whole, rf"\A(?:{cell}[{ends}])*{cell}\z").as_py():
        return text
    pad = "" if separator == " " else " *"
    mended = re.sub(
        rf'(?<![^{ends}]){pad}(?:({QUOTED}){pad}(?![^{ends}])|("[^{ends}]*))',
        lambda match: match[1] or '"' + match[2].replace('"', '""') + '"',
        quoting,
    )
    return mended.encode() + text[end:]


def quotes_after_first_line(text: Utf8) -> bool:
    """Return whether any quote follows a line break. If none does, no cell spans lines."""
    first_break = re.search(rb"[\r\n]", text)
    return first_break is not None and text.find(b'"', first_break.end()) >= 0


def parse(text: Utf8, separator: str, width: int) -> tuple[Any, list[Any]]:
    """Return the rows of this width as a table, and the others as they are."""
    if width > MOST_COLUMNS:
        raise ValueError(f"a line has {width:,} cells, and the limit is {MOST_COLUMNS:,}")
    names, others = list(map(str, range(width))), []

    def set_aside(row: Any) -> str:
        others.append(row)
        return "skip"

    def read(handler: Any, block_size: int) -> Any:
        return csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(use_threads=not handler, block_size=block_size, column_names=names),
            csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=quotes_after_first_line(text),
                ignore_empty_lines=False,
                invalid_row_handler=handler,
            ),
            csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )

    try:
        return read(None, min(max(LEAST_BLOCK, BLOCK_PER_COLUMN * width), LONGEST_LINE)), []
    except pa.ArrowInvalid:
        # A row is longer than a block, or has another width. Numbering rows needs a single thread.
        return read(set_aside, LONGEST_LINE), others


def split(text: Utf8, separator: str, width: int, first_line: int) -> RawColumns:
    """Split the text, most of whose lines have `width` cells. Shorter rows are padded."""
    table, others = parse(text, separator, width)
    widths = np.full(len(table) + len(others), width)
    if others:
        odd = np.array([row.number - 1 for row in others])
        widths[odd] = [row.actual_columns for row in others]
        widest = max(width, int(widths.max()))
        require_memory(
            2 * len(widths) * widest, f"line {widths.argmax() + first_line}, with {widest:,} cells,"
        )
        padded = "".join(
            f"{row.text}{separator * (widest - row.actual_columns)}\n" for row in others
        )
        both = pa.concat_tables(
            [table, parse(padded.encode(), separator, widest)[0]], promote_options="default"
        )
        table = both.take(np.argsort(np.r_[np.flatnonzero(widths == width), odd]))
    lines = np.arange(len(table)) + first_line
    if quotes_after_first_line(text) and text.count(b"\n", 0, -1) >= len(
        table
    ):  # some cells span lines
        breaks = sum(pc.count_substring(c, "\n").fill_null(0).to_numpy() for c in table.columns)
        lines += np.cumsum(breaks) - breaks
    return RawColumns(table.columns, lines, np.arange(len(table)), widths)
