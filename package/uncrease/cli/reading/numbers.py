"""Cells as numbers, in the notation that the head of the table shows."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc

from uncrease._tables.words import NUMBER, NUMBER_GAPS, is_number
from uncrease.cli.reading.cells import as_text
from uncrease.cli.reading.table import Table
from uncrease_ref import Floats

THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([.,'’ \xa0\u202f])\d{3}(?:\1\d{3})*((?!\1)[.,]\d*)?")


class Notation(NamedTuple):
    decimal: str
    grouped: bool  # some number, such as 1,400.25, has a mark that can only group its digits


def detect_notation(table: Table, columns: list[int], decimal: str | None) -> Notation:
    cells = [(row.line, row.cells[column]) for row in table.head for column in columns]
    groups = [match for _, cell in cells if (match := GROUPED.fullmatch(cell))]
    grouped = not all(is_number(match[0]) for match in groups)
    if decimal or not table.separator:
        return Notation(decimal or ".", grouped)
    marked = [
        (line, cell) for line, cell in cells if ("." in cell or "," in cell) and is_number(cell)
    ]
    certain = [cell for _, cell in marked if not THOUSANDS.fullmatch(cell)]
    certain += [match[2] for match in groups if match[2]]
    if certain:
        return Notation(
            "," if 2 * sum("," in cell for cell in certain) > len(certain) else ".", grouped
        )
    for line, cell in marked:
        if "," in cell or table.separator == ";":
            raise ValueError(
                f"line {line}: {cell} could have a decimal mark or a thousands separator; pass"
                " --decimal, or save the numbers without thousands separators"
            )
    return Notation(".", grouped)


def looks_numeric(table: Table, column: int) -> bool:
    """Tell whether most of a column's first cells that are no gaps are numbers."""
    cells = [
        row.cells[column] for row in table.head if row.cells[column].lower() not in NUMBER_GAPS
    ]
    return 2 * sum(bool(is_number(cell) or GROUPED.fullmatch(cell)) for cell in cells) > len(cells)


def ungrouped(cell: str, decimal: str) -> str:
    match = GROUPED.fullmatch(cell)
    return cell.replace(match[1], "") if match and match[1] != decimal else cell


def parse(column: Any, notation: Notation, out: Floats, gaps: bool) -> int | None:
    """Fill `out`, and give the first row that has neither a finite number nor an allowed gap."""
    if notation == (".", False) or not pa.types.is_string(column.type):
        with suppress(pa.ArrowException):
            out[:] = column.cast(pa.float64(), safe=False).to_numpy()
            if np.isfinite(out).all():
                return None
    text = as_text(column)
    if notation.grouped:
        text = pa.chunked_array([[ungrouped(cell, notation.decimal) for cell in text.to_pylist()]])
    sound = pc.match_substring_regex(text, f"^{NUMBER.pattern}$".replace(".,", notation.decimal))
    plain = pc.replace_substring(pc.replace_substring(text, "−", "-"), ",", ".")
    typed = pa.types.is_floating(column.type)  # whose shortest digits would widen to other bits
    out[:] = (column if typed else pc.if_else(sound, plain, None)).cast(pa.float64()).to_numpy()
    wrong = ~np.isfinite(out)
    if gaps:
        wrong &= ~pc.is_in(pc.utf8_lower(text), pa.array(NUMBER_GAPS)).to_numpy()
    return int(wrong.argmax()) if wrong.any() else None


def refusal(table: Table, wrong: dict[int, int], decimal: str, advice: str) -> ValueError:
    problems, texts = [], []
    for column, row in wrong.items():
        cell = as_text(table.cells.columns[column][row : row + 1])[0].as_py()
        problem = f"{cell[:40]!r} is not a number" if cell else "the cell is empty"
        if is_number(cell) and ("." if decimal == "," else ",") in cell:
            problem += f" with the decimal mark {decimal!r}"
        problems.append(f"line {table.cells.lines[row]}, column {table.title(column)!r}: {problem}")
        texts += [table.title(column)] * (cell.lower() not in NUMBER_GAPS)
    ways = [advice.format(",".join(texts[:50]))] if texts else []
    ways += ["--missing ignore when fitting, to allow gaps"] * (len(texts) < len(wrong))
    more = f"; and {len(problems) - 8:,} more columns" * (len(problems) > 8)
    return ValueError(f"{'; '.join(problems[:8])}{more}. Correct it, or pass {' and '.join(ways)}")


def numbers(
    table: Table, columns: list[int], decimal: str | None, gaps: bool, advice: str
) -> Floats:
    """Give the columns' numbers, or name each one's first wrong cell. `advice` takes the names."""
    notation = detect_notation(table, columns, decimal)
    values = np.empty((len(columns), len(table.cells.lines)))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        rows = pool.map(
            lambda c, out: parse(table.cells.columns[c], notation, out, gaps), columns, values
        )
    if wrong := {column: row for column, row in zip(columns, rows, strict=True) if row is not None}:
        raise refusal(table, wrong, notation.decimal, advice)
    return values.T
