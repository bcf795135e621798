"""Rows above or below a table that are probably not data.

Such rows are never dropped silently. Each raises an error that names the option that drops it.
"""

import re

from uncrease._tables.patterns import is_number, is_quantity
from uncrease._tables.read.row_sample import (
    END_ROWS,
    ColumnSummary,
    Row,
    is_missing_mark,
    summarise,
    usual,
)

# Qualtrics and Orange write the longest headers in common use.
LONGEST_HEADER = 3
# A word or a unit has one of these. Marks of missing values, such as *** or :, have none.
WORD = re.compile(r"[^\W\d]|[%‰°$€£]")
# How a note begins: "Source:", "Last updated:", or the mark of a footnote or a copyright.
NOTE = re.compile(r"[^\W\d]+( [^\W\d]+){0,2} ?:( |$)|[*†©]")


def name_evidence(row: Row, columns: list[ColumnSummary]) -> int:
    """Score a row of the summarised sample: above 1 it looks like names, and below 0 like data.

    A word above numbers counts 2, and a word that a column of categories never repeats counts 1.
    A number or a repeated word counts -3, since a header seldom has either.
    """
    score = 0
    for cell, (counts, unit) in zip(row.cells, columns, strict=True):
        if is_missing_mark(cell):
            continue
        if counts[cell] > 1 or (unit is not None and is_quantity(cell)):
            score -= 3
        elif unit is not None:
            score += 2 * bool(WORD.search(cell))
        else:
            single = sum(count == 1 for count in counts.values())
            score += single <= LONGEST_HEADER and counts.total() > 3 * single
    return score


def ask_about_preamble(rows: list[Row]) -> None:
    """Refuse narrow rows, such as pairs of a key and a value, that come before the header."""
    width = usual([len(row.filled) for row in rows])
    start = next(at for at, row in enumerate(rows) if len(row.filled) >= width)
    if not start or is_number(rows[0].filled[0]):
        return
    narrow = all(2 * len(row.filled) <= width for row in rows[:start])
    named = name_evidence(rows[start], summarise(rows[start:], len(rows[0].cells))) > 1
    if start > 1 if named else narrow:  # one narrow row above names may begin a longer header
        raise ValueError(
            f"the table seems to begin at {rows[start].quoted}: pass --skip"
            f" {rows[start].line - 1} if it does, or --header-rows 1 if line {rows[0].line} holds"
            " the column names"
        )


def has_only_dashes(row: Row) -> bool:
    return not "".join(row.cells).strip("-")


def ask_about_second_header(rows: list[Row], after_title: bool) -> None:
    """Refuse rows of units, types or questions between the column names and the data."""
    columns = summarise(rows[1:], len(rows[0].cells))
    if len(rows) < 3:
        return
    # Dashes underline the names, or say that the columns have no unit. In a table of one column,
    # or if other rows have them too, they are missing values.
    dashes = len(rows[1].filled) > 1 and list(filter(has_only_dashes, rows)) == [rows[1]]
    if not dashes and name_evidence(rows[1], columns) <= 1:
        return
    size = 2
    while size < min(len(rows) - 1, END_ROWS):
        # Orange's third row is blank but for a word such as "class", which is weak evidence.
        if name_evidence(rows[size], columns) < (0 if "" in rows[size].cells else 1):
            break
        size += 1
    first, last = rows[0], rows[size - 1]
    skip = f"--skip {first.line - 1} " * after_title
    raise ValueError(
        f"{rows[1].quoted} could be part of the header: pass {skip}--header-rows"
        f" {last.place - first.place + 1} if the header ends with line {last.line}, --skip"
        f" {last.line - 1} if that line holds the column names, or --header-rows 1 if line"
        f" {rows[1].line} is data"
    )


def footer_start(head: list[Row], tail: list[Row]) -> Row | None:
    """Find the first of the notes that end a table, among its last rows.

    A note has a cell or two and begins with text. So does a row with an id and missing values,
    so a note must also differ from the rows above it.
    """
    width, start = usual([len(row.filled) for row in reversed(head)]), len(tail)
    while start and len(tail[start - 1].filled) <= min(2, max(width - 1, 1)):
        start -= 1
    for at in range(max(start, 1), len(tail)):
        row, text = tail[at], tail[at].filled[0]
        above = [other for other in head if other.line < row.line]
        cells = [other.cells[row.cells.index(text)] for other in above]
        if is_missing_mark(text) or is_quantity(text) or not WORD.search(text) or text in cells:
            continue
        labelled = NOTE.match(text) and not any(map(NOTE.match, cells))
        unbroken = above[-1].place - above[0].place < len(above)
        set_apart = unbroken and row.place > tail[at - 1].place + 1
        prose = len(text.split()) > 2 * max(len(cell.split()) for cell in cells) + 1
        if labelled or (width > 1 and (set_apart or prose or all(map(is_quantity, cells)))):
            return row
    return None
