"""Choosing a workbook's sheet, and loading its rows with calamine."""

import io
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from typing import Any, NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from uncrease._backend import require_memory
from uncrease._backend.memory import memory_limit
from uncrease._tables.read.file import listed
from uncrease._tables.read.row_sample import Row, summarise, usual
from uncrease._tables.read.sheet_cells import cell_text, is_blank
from uncrease._tables.read.sheet_times import correct_excel_times, correct_ods_times
from uncrease._tables.read.workbook_xml import Archive, Formula

# calamine holds each cell between a sheet's corners, empty or not, twice in 32 bytes. Python
# adds a pointer in a row and one in a column.
BYTES_PER_CELL = 80
# calamine refuses a sheet that spans more cells than this.
MOST_CELLS = 100_000_000
# A sheet with more rows than this, which is a few printed pages, is not taken for notes.
LONGEST_NOTES = 200


class Sheet(NamedTuple):
    lines: list[int]  # the numbers of the rows that are not empty
    rows: list[list[Any]]  # their values, from column A on
    formulas: list[Formula]
    notes: list[str]


def check_extent(name: str, height: int, width: int) -> None:
    job = f"sheet {name!r}, whose cells span {height:,} rows and {width:,} columns,"
    require_memory(height * width * BYTES_PER_CELL / 8, job)


def load(book: CalamineWorkbook, archive: Archive, name: str) -> CalamineSheet:
    if memory_limit() < MOST_CELLS * BYTES_PER_CELL:  # calamine ends a process that runs out
        height, width = archive.extent(name)
        if height * width <= MOST_CELLS:
            check_extent(name, height, width)
    try:
        return book.get_sheet_by_name(name, load_merged_cells=not archive.is_ods)
    except CalamineError as error:
        if "overflow" in str(error) or "limit" in str(error):
            raise ValueError(
                f"sheet {name!r} has a cell too far from the others ({error}). The limits are row"
                f" 1,048,576, column XFD, and {MOST_CELLS:,} cells between a sheet's corners"
            ) from error
        raise


def holds_only_notes(sheet: CalamineSheet) -> bool:
    """Return whether a sheet is short text, with a cell or two in a row and nothing to learn.

    A column of numbers, or one whose values mostly repeat, makes it a table.
    """
    if sheet.height > LONGEST_NOTES:
        return False
    texts = ([cell_text(value).strip() for value in row] for row in sheet.to_python())
    rows = [Row(at, at, cells, len(cells)) for at, cells in enumerate(texts) if any(cells)]
    if rows and usual([len(row.filled) for row in rows]) > 2:
        return False
    return not any(
        counts.total() > 1 and (unit is not None or 2 * len(counts) <= counts.total())
        for counts, unit in summarise(rows[1:], sheet.width)
    )


def choose(
    book: CalamineWorkbook, archive: Archive, name: str | None
) -> tuple[CalamineSheet, list[str]]:
    """Load the sheet of this name, or else the only visible table, with a note on that choice."""
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if name in names:
        return load(book, archive, name), []
    if name is None:
        visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        filled = [s for s in (load(book, archive, own) for own in visible) if s.start]
        if len(filled) == 1:
            return filled[0], []
        if not filled and visible == names:
            raise ValueError("it is empty")
        names = [sheet.name for sheet in filled] or names
        tables = [sheet for sheet in filled if not holds_only_notes(sheet)]
        if len(tables) == 1:
            others = listed([repr(own) for own in names if own != tables[0].name])
            note = (
                f"Sheet {tables[0].name!r} was read, since there seem to be only notes in"
                f" {others}. Pass --sheet to read another."
            )
            return tables[0], [note]
    raise ValueError(f"pass --sheet with one of {names}")


def rows_of(sheet: CalamineSheet, archive: Archive) -> tuple[list[int], list[list[Any]]]:
    """Return the rows that are not empty. A cell merged over rows counts in each of them."""
    top, left = sheet.start or (0, 0)
    check_extent(sheet.name, sheet.height, left + sheet.width)
    lines, rows = [], []
    for line, row in enumerate(sheet.to_python(preserve_errors=True, empty_as_none=True), top + 1):
        if row.count(None) < len(row) and not all(map(is_blank, row)):
            lines.append(line)
            rows.append([None] * left + row)
    if archive.is_ods:
        correct_ods_times(archive, rows)
        return lines, rows
    correct_excel_times(archive, sheet.name, dict(zip(lines, rows, strict=True)))
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        merged = rows[bisect_left(lines, first + 1) : bisect_right(lines, last + 1)]
        for row in merged[1:] if column < left + sheet.width else []:
            row[column] = merged[0][column]
    return lines, rows


def read_sheet(content: bytearray, name: str | None) -> Sheet:
    try:
        archive = Archive(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheet, notes = choose(book, archive, name)
        note = (
            "In an .ods file, a cell that is merged over several rows is read in its first row"
            " alone. Save the file as .xlsx to have it read in each."
        )
        notes += [note] * archive.has_unread_merges()
        lines, rows = rows_of(sheet, archive)
        return Sheet(lines, rows, archive.formulas(sheet.name), notes)
    except PasswordError as error:
        raise ValueError("it is protected by a password; save a copy without one") from error
    except (CalamineError, EOFError, SyntaxError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"it is not a complete workbook ({error}). If it is text, name it .csv"
        ) from error
