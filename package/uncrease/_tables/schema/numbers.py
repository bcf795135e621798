"""Parses a column as numbers, and finds its notation, its missing values and its bad cells."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from uncrease._io.values import as_choice
from uncrease._tables.patterns import CURRENCY, ID_NAME, NUMBER_MISSING_MARKS, as_float
from uncrease._tables.schema.cells import Cells, Value, as_word, plain
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.notation import NumberText
from uncrease_ref import Floats

# A column has a unit if this share of its numbers do. The few in another unit are missing values.
SHARED_UNIT = 0.9
# A sentinel is a code for a missing value, such as -999. It is at least this many times as large as
# the other values on its side of zero.
SENTINEL_SIZE = 3
# Its distance from them is more than this many times their median spacing.
SENTINEL_STEPS = 10
# It occurs at least this often, since a true extreme seldom repeats.
SENTINEL_COUNT = 3
# One error describes this many columns, and offers an option that lists this many.
MOST_PROBLEMS, MOST_NAMES = 8, 50


class Declared(NamedTuple):
    """The user's options that apply to all columns."""

    na_values: tuple[Value, ...] = ()
    decimal: str | None = None

    @property
    def missing_words(self) -> frozenset[str]:
        return frozenset(as_word(mark).lower() for mark in self.na_values)

    @property
    def missing_numbers(self) -> list[float]:
        return [as_float(as_word(mark)) for mark in self.na_values]


def declared_by(options: Any) -> Declared:
    """Check the `na_values` and the `decimal` of an estimator, or of the command line."""
    marks = options.na_values
    marks = marks if np.iterable(marks) and not isinstance(marks, str) else [marks]
    if hasattr(marks, "keys"):
        raise TypeError("na_values must be a list of marks, which hold in every column")
    decimal = options.decimal and as_choice("decimal", options.decimal, Literal[".", ","])
    return Declared(tuple(plain(mark) for mark in marks if mark is not None), decimal)


class Notation(NamedTuple):
    decimal: str = ""  # empty unless the fitted cells were text with a decimal mark
    unit: str = ""
    other_units: tuple[str, ...] = ()  # cells in these units are missing values


class BadCell(ValueError):
    """A cell in a numeric column cannot be parsed as a number."""

    def __init__(self, table: Table, cells: Cells, row: int, detail: str = "") -> None:
        self.name, self.word = cells.name, cells.word(row)
        super().__init__(
            f"{table.place(row, self.name)}: {self.word[:40]!r} is not a number{detail}"
        )


def describe_problems(problems: Sequence[object]) -> str:
    """Put the first few problems, each of one column, into one sentence."""
    shown = "; ".join(map(str, problems[:MOST_PROBLEMS]))
    more = len(problems) - MOST_PROBLEMS
    return f"{shown}; and {more:,} more columns" if more > 0 else shown


def bad_column_names(problems: list[BadCell]) -> list[str]:
    return [problem.name for problem in problems[:MOST_NAMES]]


def refusal(table: Table, problems: list[BadCell]) -> ValueError:
    """Build one error that names each column's first bad cell, and the options that help."""
    names = bad_column_names(problems)
    return ValueError(
        f"{describe_problems(problems)}. Correct it, or pass"
        f" {table.option('ignore', names)} to leave the column out,"
        f" {table.option('na_values', [problems[0].word[:40]])} if that marks a missing value, or"
        f" {table.option('categories', names)} to learn from it as words"
    )


def text_of(table: Table, cells: Cells, declared: Declared) -> NumberText:
    key = "text", cells, declared.missing_words
    text: NumberText = table.parsed.setdefault(
        key, NumberText(cells, NUMBER_MISSING_MARKS | key[2])
    )
    return text


def is_mostly_numbers(text: NumberText) -> bool:
    return bool(0 < text.known.sum() <= 2 * text.numeric.sum())


def decimal_of_table(table: Table, declared: Declared) -> str | None:
    """Return the decimal mark of the columns whose mark is unambiguous, if they all agree."""

    def mark_of(cells: Cells) -> str:
        if cells.storage == "number":
            return "." * bool((cells.numbers[np.isfinite(cells.numbers)] % 1).any())
        if cells.storage != "text" or ID_NAME.fullmatch(cells.name):
            return ""
        text = text_of(table, cells, declared)
        return text.marks if is_mostly_numbers(text) and not text.lists_choices else ""

    if (key := ("decimal", declared.missing_words)) not in table.parsed:
        table.parsed[key] = set(map(mark_of, table.columns.values())) & {".", ","}
    return declared.decimal or (min(table.parsed[key]) if len(table.parsed[key]) == 1 else None)


def choose_decimal(table: Table, text: NumberText, declared: Declared, fitted: str) -> str:
    """Take the decimal mark from the column's cells, else the other columns, else the fit."""
    if declared.decimal or text.marks != ".,":
        return declared.decimal or text.marks
    if mark := decimal_of_table(table, declared) or fitted:
        return mark
    row = int(np.argmax(text.numeric & (text.values(".") != text.values(","))))
    cell = text.cells.word(row)
    if re.search("[$£]", cell) or ("," not in cell and not table.points_are_ambiguous):
        return "."
    raise ValueError(
        f"{table.place(row, text.cells.name)}: {cell} could have a decimal mark or a"
        f" thousands separator; pass {table.option('decimal', '.')} or"
        f" {table.option('decimal', ',')}"
    )


def shared_unit(text: NumberText) -> Notation | None:
    """Return the unit of the numbers, or None if they have several, as the codes 1a and 1b do."""
    counts = Counter(text.units[text.numeric & (text.units != "")].tolist())
    units = sorted(counts, key=lambda unit: (-counts[unit], unit))
    if units and re.fullmatch(CURRENCY, units[0]):  # spreadsheets often omit it from some cells
        counts[units[0]] += int((text.units[text.numeric] == "").sum())
    if not units or 2 * counts.total() <= text.numeric.sum():
        return Notation()
    shared = counts[units[0]] >= SHARED_UNIT * counts.total()
    return Notation("", units[0], tuple(units[1:])) if shared else None


def read_numbers(
    table: Table, cells: Cells, declared: Declared, fitted: Notation | None = None
) -> tuple[Floats, Notation]:
    """Return finite numbers with NaN for missing values, and their notation, or raise BadCell."""
    if cells.storage == "number":
        infinities = [end for end in (np.inf, -np.inf) if as_word(end) in declared.missing_words]
        values = without(cells.numbers, infinities)
        notation, wrong, mark = Notation(), np.isinf(values), ""
    else:
        text = text_of(table, cells, declared)
        notation = fitted or shared_unit(text) or Notation()
        mark = choose_decimal(table, text, declared, notation.decimal)
        values, notation = text.values(mark or "."), notation._replace(decimal=mark)
        wrong = text.known & ~np.isfinite(values)
        if notation.unit or (text.bare is None and (text.units != "").any()):
            # Beside 45%, a bare 0.45 is ambiguous. After a fit, it is taken in the fitted unit.
            optional = fitted is not None or re.fullmatch(CURRENCY, notation.unit) is not None
            bare = (text.units == "") & (optional | (values == 0))
            other = text.numeric & np.isin(text.units, notation.other_units)
            alone = np.asarray((cells.text == notation.unit).to_numpy(), np.bool_)
            wrong = (wrong | (text.known & ~bare & (text.units != notation.unit))) & ~other & ~alone
            values = np.where(other, np.nan, values)
    for row in np.flatnonzero(wrong)[:1].tolist():
        detail = ""
        if cells.storage != "number" and text.numeric[row] and not np.isinf(values[row]):
            unit = f" in {notation.unit!r}" if notation.unit else ""
            detail = f" with the decimal mark {mark!r}" if np.isnan(values[row]) else unit
        raise BadCell(table, cells, row, detail)
    return without(values, declared.missing_numbers), notation


def without(values: Floats, marks: list[float] | tuple[float, ...]) -> Floats:
    return np.where(np.isin(values, marks), np.nan, values) if marks else values


def find_sentinels(values: Floats) -> tuple[float, ...]:
    """Find extremes that are codes for a missing value: negative integers, or 99, 999 and so on."""
    found = []
    for sign, end in (
        (-1, np.fmin.reduce(values, initial=0)),
        (1, np.fmax.reduce(values, initial=0)),
    ):
        is_code = re.fullmatch(r"-[0-9]+|-?99+(\.9+)?", as_word(float(end)))
        if not is_code or np.count_nonzero(values == end) < SENTINEL_COUNT:
            continue
        others = np.unique(sign * values[~np.isnan(values) & (values != end)])
        if len(others) < 2 or abs(end) < SENTINEL_SIZE * others[-1]:
            continue
        if abs(end) - others[-1] > SENTINEL_STEPS * np.median(np.diff(others)):
            found.append(float(end))
    return tuple(found)
