"""A workbook's sheet as named columns, which keep the types of their cells."""

from bisect import bisect_left, bisect_right

import numpy as np

from uncrease._tables.read import malformed_rows
from uncrease._tables.read.file import File, ReadOptions, nothing_left, skipped_note
from uncrease._tables.read.header import count_titles, find_header
from uncrease._tables.read.row_sample import END_ROWS, Row, head_size
from uncrease._tables.read.sheet_cells import cell_text, typed_column
from uncrease._tables.read.sheets import Sheet, read_sheet
from uncrease._tables.read.splitting import RawColumns


def sample(sheet: Sheet, start: int, end: int) -> list[Row]:
    return [
        Row(line, line, [cell_text(value).strip() for value in row], len(row))
        for line, row in zip(sheet.lines[start:end], sheet.rows[start:end], strict=True)
    ]


def check_formulas(sheet: Sheet, skip: int, end: int) -> None:
    """Refuse formulas without a stored value, unless their rows are skipped.

    A 0 is taken for a placeholder if no formula in its column has another value.
    """
    last = sheet.lines[end] if end < len(sheet.lines) else np.inf
    formulas = [formula for formula in sheet.formulas if skip < formula.line < last]
    calculated = {formula.column for formula in formulas if not formula.may_be_placeholder}
    for column, line, has_value, _ in formulas:
        if not has_value or column not in calculated:
            raise ValueError(
                f"cell {column}{line} has a formula with no stored value. Open the workbook in a"
                " spreadsheet program, have it recalculated, and save it"
            )


def read_workbook(content: bytearray, options: ReadOptions) -> File:
    sheet = read_sheet(content, options.sheet)
    top = bisect_right(sheet.lines, options.skip)
    end = max(len(sheet.lines) - options.skip_footer, 0)
    check_formulas(sheet, options.skip, end)
    if top >= end:
        raise ValueError(nothing_left(options))
    sampled = head_size(len(sheet.rows[0])) + (options.header_rows or 0)
    rows = sample(sheet, top, min(top + sampled, end))
    titles = count_titles(rows, options)
    names, size = find_header(rows[titles:], options, titles > 0)
    start = top + titles + size

    def rows_from(line: int) -> int:
        return len(sheet.lines) - bisect_left(sheet.lines, line)

    tail = sample(sheet, max(start, end - END_ROWS), end)
    malformed_rows.check_footer(rows[titles + size :], tail, rows_from)
    columns = list(map(typed_column, zip(*sheet.rows[start:end], strict=True)))
    lines = np.array(sheet.lines[start:end], np.int64)
    cells = RawColumns(columns, lines, lines, np.full(len(lines), len(names)))
    notes = [
        *skipped_note(sheet.lines[top : top + titles], "a title"),
        *skipped_note(sheet.lines[top + titles + 1 : start], "part of the header"),
        *skipped_note(sheet.lines[end:], "a footer"),
        *sheet.notes,
    ]
    used = malformed_rows.used_columns(names, cells, rows_from)
    return File(names, columns, used, lines, "", [], notes, np.array(sheet.lines, np.int64))
