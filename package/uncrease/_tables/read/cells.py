"""Text as columns of cells. Every line is kept, however many cells it has."""

import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc
from pyarrow import csv

from uncrease._backend import require_memory
from uncrease_ref import Indices

MOST_COLUMNS = 1_000_000
LONGEST_LINE = 2**25  # bytes
QUOTED = r'"[^"]*(?:""[^"]*)*"'

Utf8 = bytes | bytearray


class Cells(NamedTuple):
    columns: list[Any]  # of pyarrow
    lines: Indices  # on which each row begins
    widths: Indices  # each row's count of cells as written

    def rows(self, chosen: slice | Indices) -> "Cells":
        columns = [c[chosen] if isinstance(chosen, slice) else c.take(chosen) for c in self.columns]
        return Cells(columns, self.lines[chosen], self.widths[chosen])


def as_text(column: Any) -> Any:
    return pc.utf8_trim_whitespace(column.cast(pa.string()).fill_null(""))


def with_single_spaces(text: Utf8) -> Utf8:
    text = re.sub(rb'("[^"\n]*")|[ \t]{2,}|\t', lambda match: match[1] or b" ", text)
    return re.sub(rb"(?m)^ | (?=\r?$)", b"", text)


def with_sound_quotes(text: Utf8, separator: str) -> Utf8:
    """Quote the cells that only begin with a quote, which pyarrow would strip or run on from."""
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


def parse(text: Utf8, separator: str, width: int) -> tuple[Any, list[Any]]:
    """Give the rows of this width as a table, and the others as they are."""
    if width > MOST_COLUMNS:
        raise ValueError(f"a line has {width:,} cells, and the limit is {MOST_COLUMNS:,}")
    names, others = list(map(str, range(width))), []

    def set_aside(row: Any) -> str:
        others.append(row)
        return "skip"

    def read(handler: Any) -> Any:
        return csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(use_threads=not handler, block_size=LONGEST_LINE, column_names=names),
            csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=b'"' in text,
                ignore_empty_lines=False,
                invalid_row_handler=handler,
            ),
            csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )

    try:
        return read(None), []
    except pa.ArrowInvalid:  # rows of other widths, whose numbers only a single thread knows
        return read(set_aside), others


def split(text: Utf8, separator: str, width: int) -> Cells:
    """Split the text, most of whose lines have `width` cells. Shorter rows are padded."""
    table, others = parse(text, separator, width)
    widths = np.full(len(table) + len(others), width)
    if others:
        places = np.array([row.number - 1 for row in others])
        widths[places] = [row.actual_columns for row in others]
        widest = max(width, int(widths.max()))
        require_memory(
            2 * len(widths) * widest, f"line {widths.argmax() + 1}, with {widest:,} cells,"
        )
        padded = "".join(
            f"{row.text}{separator * (widest - row.actual_columns)}\n" for row in others
        )
        both = pa.concat_tables(
            [table, parse(padded.encode(), separator, widest)[0]], promote_options="default"
        )
        table = both.take(np.argsort(np.r_[np.flatnonzero(widths == width), places]))
    lines = np.arange(len(table)) + 1
    if b'"' in text and text.count(b"\n", 0, -1) >= len(table):  # some cells span lines
        breaks = sum(pc.count_substring(c, "\n").fill_null(0).to_numpy() for c in table.columns)
        lines += np.cumsum(breaks) - breaks
    return Cells(table.columns, lines, widths)
