"""Reading and writing CSV and TSV. pandas splits the text; no cell is dropped or guessed."""

import re
from argparse import Namespace
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from uncrease.cli import layout
from uncrease.cli.data import Columns, Data
from uncrease.cli.layout import Row
from uncrease_ref import Floats

HEAD_LINES = 1000  # decide the layout
CHUNK_CELLS = 1_000_000  # held as text at once
MOST_COLUMNS = 1_000_000
TOTAL = re.compile(r"((grand |sub)?totals?|sum|mean|average):?", re.IGNORECASE)

Cells = NDArray[np.object_]
Chunk = tuple[NDArray[np.int64], Cells]  # line numbers and cells

strip = np.frompyfunc(str.strip, 1, 1)


def read_chunks(arguments: Namespace) -> tuple[str, Iterator[Chunk]]:
    """Give the separator, and the rows that are not empty."""
    with arguments.input.open(encoding=arguments.encoding) as file:
        head = list(islice(file, HEAD_LINES))
    if any("\0" in line for line in head):
        raise UnicodeError("it holds NUL characters")
    named = {"tab": "\t", r"\t": "\t", "space": r"\s+", " ": r"\s+"}
    separator = named.get(arguments.sep, arguments.sep) or layout.detect_separator("".join(head))
    spaces = separator == r"\s+"
    if len(separator) != 1 and not spaces:
        raise ValueError(f"--sep {separator} must be one character, 'tab' or 'space'")
    width = max((len(line.split(None if spaces else separator)) for line in head), default=1)
    if width > MOST_COLUMNS:
        raise ValueError(f"a line has {width:,} cells, and the limit is {MOST_COLUMNS:,}")

    def chunks() -> Iterator[Chunk]:
        with pd.read_csv(
            arguments.input,
            sep=separator,
            encoding=arguments.encoding,
            header=None,
            names=range(max(width, 1)),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            chunksize=max(CHUNK_CELLS // max(width, 1), 20),
        ) as reader:
            for frame in reader:
                cells = strip(frame.to_numpy())
                filled = (cells != "").any(1)
                if filled.any():
                    yield frame.index.to_numpy()[filled] + 1, cells[filled]

    return separator, chunks()


def find_column(names: list[str], wanted: str) -> int:
    """Find a column by its name, by that name in any case, or by its position from 1."""
    for fold in (str, str.casefold):
        found = [column for column, name in enumerate(names) if fold(name) == fold(wanted.strip())]
        if len(found) > 1:
            raise ValueError(f"{len(found)} columns are named {wanted!r}")
        if found:
            return found[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise ValueError(f"there is no column {wanted!r}; there are {list(filter(None, names))[:20]}")


def parse_numbers(chunk: Chunk, columns: list[int], names: list[str], decimal: str) -> Floats:
    lines, cells = chunk[0], chunk[1][:, columns]
    text = "\n".join(cells.ravel()).replace("−", "-")
    other = "." if decimal == "," else ","
    if other not in text and "_" not in text:
        try:
            values = np.array(text.replace(",", ".").split("\n"), float).reshape(cells.shape)
            if np.isfinite(values).all():
                return values
        except ValueError:
            pass  # the search below names the cell

    def usable(cell: Any) -> bool:
        readable = layout.is_number(cell) and other not in cell
        return readable and np.isfinite(layout.as_number(cell))

    row, at = next(index for index, cell in np.ndenumerate(cells) if not usable(cell))
    column, cell = names[columns[at]] or str(columns[at] + 1), str(cells[row, at])
    problem = f"{cell[:40]!r} is not a number" if cell else "the cell is empty"
    if layout.is_number(cell) and other in cell:
        problem += f" with the decimal mark {decimal!r}"
    raise ValueError(
        f"line {lines[row]}, column {column!r}: {problem}. Correct it, or pass --id {column!r} to"
        " carry the column through as text"
    )


def check_ids(ids: Cells, lines: NDArray[np.int64], numbers: int, separator: str) -> None:
    """Refuse rows that sum up the others, and rows that a stray quote swallowed."""
    for row, cell in enumerate(ids):
        if any(line.count(separator) >= numbers for line in cell.splitlines()[:-1]):
            raise ValueError(f"line {lines[row]} has a quote that is not closed until a later line")
    unnamed = len(ids) > 2 and not ids[-1] and all(ids[:-1])
    totals = [row for row, cell in enumerate(ids) if TOTAL.fullmatch(cell)]
    if unnamed or 0 < len(totals) < len(ids) / 2:
        line = lines[-1 if unnamed else totals[0]]
        raise ValueError(
            f"line {line} looks like a row of totals; remove it, or give it another id"
        )


def check_labels(labels: Cells, lines: NDArray[np.int64]) -> None:
    spellings: dict[str, str] = {}
    for line, label in zip(lines, labels, strict=True):
        if not label:
            raise ValueError(f"line {line} has no label")
        if (first := spellings.setdefault(label.casefold(), label)) != label:
            raise ValueError(f"line {line}: the labels {label!r} and {first!r} differ only in case")


def parse_table(arguments: Namespace, label: str | None, features: list[str] | None) -> Data:
    separator, chunks = read_chunks(arguments)
    lines, cells = next(chunks, (np.zeros(0, np.int64), np.zeros((0, 0), object)))
    rows = list(map(Row, lines[:HEAD_LINES].tolist(), cells[:HEAD_LINES].tolist()))
    if not rows:
        raise ValueError("it is empty")
    start = layout.count_titles(rows)
    names = [""] * cells.shape[1]
    header = arguments.header == "yes"
    if header or (arguments.header is None and layout.detect_header(rows[start:], start > 0)):
        names = layout.column_names(rows[start], rows[start + 1 :])
        start += 1
    rows = rows[start:]
    if not rows:
        raise ValueError("it has no rows of numbers")

    used = [c for c, name in enumerate(names) if name or any(row.cells[c] for row in rows)]
    labelled = [] if label is None else [find_column(names, label)]
    asked = [find_column(names, name) for name in arguments.id]
    if features and any(names):
        columns = [find_column(names, name) for name in features]
    else:
        columns = sorted({*used} - {*layout.detect_ids(names, rows), *asked, *labelled})
    if not columns:
        raise ValueError("it has no column of numbers; if the columns run together, pass --sep")
    texts = sorted({*used} - {*columns})
    unused = sorted({*range(len(names))} - {*used})
    decimal = arguments.decimal or layout.detect_decimal(rows, columns, separator)

    grouped = layout.groups_thousands(rows, columns)

    numbers, words, places = [], [], []
    for at, block in chain([(lines[start:], cells[start:])], chunks):
        for row, column in np.argwhere(block[:, unused] != ""):
            raise ValueError(f"line {at[row]} has a stray cell in column {unused[column] + 1}")
        if grouped:
            block[:, columns] = np.frompyfunc(layout.ungrouped, 2, 1)(block[:, columns], decimal)
        numbers.append(parse_numbers((at, block), columns, names, decimal))
        words.append(block[:, texts])
        places.append(at)
    values, text = np.vstack(numbers), dict(zip(texts, np.vstack(words).T, strict=True))
    lines = np.concatenate(places)
    for column in texts:
        if column in labelled:
            check_labels(text[column], lines)
        else:
            check_ids(text[column], lines, values.shape[1], separator)

    titles = [names[column] for column in columns] if features is None else features
    named = len(set(filter(None, titles))) == len(columns)
    return Data(
        pd.DataFrame(values, columns=titles, copy=False) if named else values,
        [(names[column] or "id", text[column]) for column in texts if column not in labelled],
        text[labelled[0]] if labelled else None,
    )


def read_table(arguments: Namespace, label: str | None, features: list[str] | None) -> Data:
    try:
        return parse_table(arguments, label, features)
    except UnicodeError as error:
        raise ValueError(
            f"{arguments.input} is not text in the encoding {arguments.encoding} ({error}). Save it"
            " as CSV UTF-8, or pass --encoding, such as utf-16 or cp1252"
        ) from error
    except (LookupError, ValueError) as error:
        raise ValueError(f"{arguments.input}: {str(error).strip()}") from error


def as_text(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky and not layout.is_number(cell) else cell


def write_table(file: BinaryIO, columns: Columns, separator: str) -> None:
    frame = pd.DataFrame(
        {
            position: values if values.dtype.kind in "biuf" else list(map(as_text, values))
            for position, (_, values) in enumerate(columns)
        }
    )
    header = [as_text(name) for name, _ in columns]
    frame.to_csv(file, sep=separator, header=header, index=False, lineterminator="\n")
