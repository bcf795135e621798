"""Parses a column as numbers: by the notation that its cells show, or by that of a fit."""

import re

import numpy as np

from uncrease._tables.patterns import CURRENCY, ID_NAME, NUMBER_MISSING_MARKS
from uncrease._tables.schema.cells import Cells, as_word, has_fractions
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.notation import NumberText
from uncrease._tables.schema.refusals import BadCell, OtherDecimalMark
from uncrease._tables.schema.units import Notation, apply_suffixes, find_notation, in_other_units
from uncrease_ref import Floats, Mask


def text_of(table: Table, cells: Cells, declared: Declared) -> NumberText:
    key = "text", cells, declared.missing_words
    if key not in table.parsed:
        table.parsed[key] = NumberText(cells, NUMBER_MISSING_MARKS | key[2])
    text: NumberText = table.parsed[key]
    return text


def decimal_of_table(table: Table, declared: Declared) -> str:
    """Return the decimal mark of the columns whose mark is unambiguous, if they all agree."""

    def mark_of(cells: Cells) -> str:
        if cells.storage == "number":
            return "." * has_fractions(cells.numbers)
        if cells.storage != "text" or ID_NAME.fullmatch(cells.name):
            return ""
        text = text_of(table, cells, declared)
        return text.marks if text.is_mostly_numbers and not text.lists_choices else ""

    if declared.decimal:
        return declared.decimal
    if (key := ("decimal", declared.missing_words)) not in table.parsed:
        table.parsed[key] = set(map(mark_of, table.columns.values())) & {".", ","}
    return str(min(table.parsed[key])) if len(table.parsed[key]) == 1 else ""


def point_unless_ambiguous(table: Table, text: NumberText) -> str:
    """Choose a decimal mark where nothing shows one, or raise if a cell such as 2,800 needs it."""
    if text.bare is not None and not table.points_are_ambiguous:
        return "."
    points, commas = text.values("."), text.values(",")
    rows = np.flatnonzero((points != commas) & ~np.isnan(points) & ~np.isnan(commas))
    usual = "[^$£]*" if table.points_are_ambiguous else "[^$£]*,[^$£]*"
    for row, cell in zip(rows.tolist(), text.text[rows].to_list(), strict=True):
        if re.fullmatch(usual, cell):
            raise ValueError(
                f"{table.place(row, text.cells.name)}: {cell} could have a decimal mark or a"
                f" thousands separator; pass {table.option('decimal', '.')} or"
                f" {table.option('decimal', ',')}"
            )
    return "."


def notation_of(table: Table, text: NumberText, declared: Declared) -> Notation:
    """Take the decimal mark from the column's own cells, or else from the other columns."""
    mark = declared.decimal or text.marks
    if mark == ".,":
        mark = decimal_of_table(table, declared) or point_unless_ambiguous(table, text)
    return (find_notation(text) or Notation())._replace(decimal=mark)


def parse_text(
    text: NumberText, notation: Notation, mark: str, unit_is_optional: bool
) -> tuple[Floats, Mask]:
    """Return the numbers in this notation, and which cells are neither such nor missing values."""
    values = text.values(mark)
    wrong = text.known & ~np.isfinite(values)
    if notation.suffixes:
        values, understood = apply_suffixes(text, values, notation)
        return values, wrong | (text.known & ~understood)
    if not notation.unit and (text.bare is not None or (text.units == "").all()):
        return values, wrong
    # Beside 45%, a plain 0.45 could mean either. A plain 0 means the same in every unit.
    optional = unit_is_optional or re.fullmatch(CURRENCY, notation.unit) is not None
    fitting = (text.units == notation.unit) | ((text.units == "") & (optional | (values == 0)))
    other = in_other_units(text, notation)
    unit_alone = np.asarray((text.text == notation.unit).to_numpy(), np.bool_)
    return np.where(other, np.nan, values), (wrong | (text.known & ~fitting)) & ~other & ~unit_alone


def read_numbers(
    table: Table, cells: Cells, declared: Declared, fitted: Notation | None = None
) -> tuple[Floats, Notation]:
    """Return finite numbers with NaN for missing values, and their notation, or raise BadCell.

    With a `fitted` notation, each cell's number depends on that cell alone.
    """
    if cells.storage in ("number", "boolean"):
        infinities = [end for end in (np.inf, -np.inf) if as_word(end) in declared.missing_words]
        values = without(cells.numbers, infinities)
        if len(rows := np.flatnonzero(np.isinf(values))):
            raise BadCell(table, cells, rows, "is not a number")
        return without(values, declared.missing_numbers), Notation()

    text = text_of(table, cells, declared)
    notation = notation_of(table, text, declared) if fitted is None else fitted
    mark = declared.decimal or notation.decimal or point_unless_ambiguous(table, text)
    values, wrong = parse_text(text, notation, mark, fitted is not None and notation.unit != "%")
    if (stored := cells.numbers_among_text) is not None:  # these have no notation
        values, wrong = np.where(np.isnan(stored), values, stored), wrong & ~np.isfinite(stored)
    if fitted is None and text.has_trailing_minus.any() and not has_fractions(values):
        wrong = wrong | text.has_trailing_minus  # 2- may be a grade, and 1990- an open range
    if len(rows := np.flatnonzero(wrong)):
        if text.numeric[rows[0]] and np.isnan(text.values(mark)[rows[0]]):
            problem = f"is not a number with the decimal mark {mark!r}"
            raise OtherDecimalMark(table, cells, rows, problem)
        in_unit = notation.unit and text.numeric[rows[0]] and not np.isinf(values[rows[0]])
        raise BadCell(
            table, cells, rows, "is not a number" + f" in {notation.unit!r}" * bool(in_unit)
        )
    return without(values, declared.missing_numbers), notation


def without(values: Floats, marks: list[float] | tuple[float, ...]) -> Floats:
    return np.where(np.isin(values, marks), np.nan, values) if marks else values
