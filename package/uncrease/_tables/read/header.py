"""Finding the title and the header of delimited text or of a sheet.

Where the rows allow two readings, this stops and names the option that decides.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from uncrease._tables.patterns import ID_NAME, THINGS, is_number, is_quantity
from uncrease._tables.read.file import ReadOptions
from uncrease._tables.read.non_data_rows import ask_about_preamble, ask_about_second_header
from uncrease._tables.read.row_sample import Row, is_missing_mark, summarise, unit_of, usual


class Header(NamedTuple):
    names: list[str]
    size: int  # in rows that are not empty


def count_titles(rows: list[Row], options: ReadOptions) -> int:
    """Count the leading rows of text that are too narrow to belong to the table."""
    width = usual([len(row.filled) for row in rows])
    widest = max(len(row.filled) for row in rows)
    numeric = any(is_quantity(cell) for row in rows for cell in row.filled)
    for count, (row, following) in enumerate(pairwise(rows)):
        filled, before_words = row.filled, not any(map(is_quantity, following.filled))
        if all(map(is_number, filled)):
            is_title = False
        elif 2 * len(filled) <= widest and following.place > row.place + 1:  # above a blank row
            is_title = True
        elif width == 1:  # only the last text before the numbers is a header
            in_table = is_quantity(rows[-1].filled[0]) or len(following.filled) > 1
            is_title = len(filled) == 1 and before_words and in_table
        elif len(filled) + (not row.cells[0]) >= width:  # a header may not name the row names
            is_title = False
        else:
            # The first row of a longer header is narrow too, but the second leaves its start blank.
            covered = bool(following.cells[row.cells.index(filled[0])])
            over_header = numeric and before_words and covered and (options.header_rows or 1) == 1
            is_title = len(filled) == 1 or over_header
        if not is_title:
            return count
    return len(rows) - 1


def as_number(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-"))


def is_unlike(values: list[float], below: list[list[float]]) -> bool:
    """Return whether a row's numbers are mostly outliers, or their columns' only integers."""
    apart = sum(
        not 2 * min(others) - max(others) <= value <= 2 * max(others) - min(others)
        for value, others in zip(values, below, strict=True)
    )
    whole = all(map(float.is_integer, values)) and len(set(values)) == len(values) > 1
    fractions = [not other.is_integer() for others in below for other in others]
    return 2 * apart > len(values) or (whole and 4 * sum(fractions) > 3 * len(fractions))


def is_scale(values: list[float], after_text: bool) -> bool:
    """Return whether numbers form a sequence, such as years, wavelengths or hours."""
    steps = [b - a for a, b in pairwise(values)]
    if not steps or not (min(steps) > 0 or max(steps) < 0):
        return False
    even = max(steps) - min(steps) <= 1e-3 * abs(steps[0])  # allowing for rounded digits
    hours = after_text and steps[0] > 0 and all(map(float.is_integer, values))
    return values == list(range(len(values))) or (len(steps) > 1 and (even or hours))


def detect_header(rows: list[Row], after_title: bool) -> bool:
    """Return whether the first row holds names, by comparing each cell with those below it."""
    first, rest = rows[0], rows[1:]
    if not first.cells[0] and first.filled == list(map(str, range(len(first.filled)))):
        return True  # as pandas writes a frame without names
    values, below, amounts, words, recurring = [], [], 0, 0, 0
    for cell, column in zip(first.cells, summarise(rest, len(first.cells)), strict=True):
        numbers = list(filter(is_number, column.counts.elements())) if is_number(cell) else []
        if is_number(cell) and (numbers or not column.counts):
            values.append(as_number(cell))
            below.append(list(map(as_number, numbers or [cell])))
        elif column.unit is not None and unit_of(cell) == column.unit:
            amounts += 1  # such as 45% above 12%
        elif not is_missing_mark(cell):
            words += column.unit is not None
            recurring += cell in column.counts
    named = bool(ID_NAME.fullmatch(first.cells[0]) or re.fullmatch(THINGS, first.cells[0], re.I))
    numeric, all_missing = len(values) + amounts, all(map(is_missing_mark, first.cells))
    if not numeric and not all_missing and (words or 2 * recurring <= len(first.filled)):
        return True
    unlike = bool(values) and is_unlike(values, below)
    if words > numeric or (named and (words or (unlike and values == sorted(set(values))))):
        return True
    scale = bool(rest) and is_scale(values, after_text=not is_number(first.cells[0]))
    odd = unlike and (len(rest) > 4 or all(map(float.is_integer, values)))
    if after_title or named or words or not numeric or scale or odd:
        raise ValueError(
            f"{first.quoted} could be column names or data: pass --header yes or --header no, and"
            " --sep if the columns are split wrongly"
        )
    return False


def find_header(rows: list[Row], options: ReadOptions, after_title: bool) -> Header:
    """Return the names and the size of the header with which the rows begin, if there is one."""
    first, known = rows[0], set(map(str.casefold, options.known))
    fitted = bool(known) and known.issubset(map(str.casefold, first.cells))
    if options.header != "no" and options.header_rows is None and not fitted:
        ask_about_preamble(rows)
    if options.header == "no" or not (options.header or fitted or detect_header(rows, after_title)):
        return Header([""] * len(first.cells), 0)
    if options.header_rows is None:
        ask_about_second_header(rows, after_title)
    own = [row.cells for row in rows if row.place < first.place + (options.header_rows or 1)]
    if len(own) == len(rows):
        raise ValueError("it has a header, but no rows below it")
    return Header([next(filter(None, cells), "") for cells in zip(*own, strict=True)], len(own))
