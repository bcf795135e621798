"""Infers the kind of each column. Files, DataFrames and all commands share these rules."""

import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, NamedTuple

import numpy as np

from uncrease._backend.threads import thread_count
from uncrease._tables.patterns import ID_NAME
from uncrease._tables.schema import numbers, times
from uncrease._tables.schema.cells import Cells, Value, as_word
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.levels import Levels, match_levels, read_levels, refuse_near_spellings
from uncrease._tables.schema.notation import NumberText, matches
from uncrease._tables.schema.numbers import BadCell, Declared, Notation
from uncrease_ref import Floats

# What a column's numbers stand for: seconds for dates and durations, ranks for ordered levels.
Form = Literal["plain", "date", "duration", "ordered"]
LEARNT = ("number", "category")
# A column of integers with such a name is an id if 90% of its values are distinct.
KEY_NAME = re.compile(
    r"(?i)(.*\W|.*_)?(no|nr|num|number|key|code|ref|account)\W*|(?-i:.*[a-z](No|Nr|Num|Number|Key|Code|Ref))"
)
# A column of integers with such a name is always an id.
POSTAL_NAME = re.compile(r"(?i)(.*[ _.-])?(zip|zip5|plz|fips|(zip|post|postal)[ _.-]?code|phone)")
LONG_NUMBER = 1e15  # Integers this large are ids, since no count has 16 digits.
# A pattern in this many rows is unlikely to be chance. It is also the most levels that are "few".
MANY = 20
HANDFUL = 5  # A map can learn nothing about a level with this many rows or fewer.
# A column of words is an id unless this many of its commonest levels cover 90% of the rows.
COMMON_LEVELS = 100
# Free text has eight words, which a level rarely has, or three words and a full stop.
SENTENCE = re.compile(r"(\S+\s+){7}.*|(\S+\s+){2}.*[a-z]{4}[.!?]", re.S)


class ColumnOptions(NamedTuple):
    """The user's options that apply to individual columns."""

    columns: Collection[str] | None = None  # learnt from, even if they look like ids or dates
    ignore: Collection[str] = ()
    categories: Collection[str] = ()
    sentinels: bool = True  # whether to detect codes such as -999


class Reading(NamedTuple):
    """A column's inferred kind, with its parsed numbers or levels if it has any."""

    kind: str
    numbers: Floats | None = None
    form: Form = "plain"
    notation: Notation = Notation()
    sentinels: tuple[float, ...] = ()
    order: tuple[Value, ...] = ()  # the ordered levels, if the numbers are their ranks
    levels: Levels | None = None


def of_numbers(values: Floats, **details: object) -> Reading:
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    kind = "number" if low < high else "constant" if low == high else "empty"
    return Reading(kind, values, **details)  # type: ignore[arg-type]


def is_row_identifier(cells: Cells, values: Floats) -> bool:
    """Return whether the values are integer ids or row numbers, whatever the row order."""
    if (values[:MANY] % 1 > 0).any():
        return False
    known = values[~np.isnan(values)]
    if not len(known) or (known % 1).any():
        return False
    is_long = known.min() >= LONG_NUMBER and not cells.series.dtype.is_float()
    if POSTAL_NAME.fullmatch(cells.name) or (is_long and matches(cells.text, "[0-9]*").all()):
        return True
    counts = len(known) == len(values) >= MANY and np.ptp(known) == len(known) - 1
    share = 0.9 if KEY_NAME.fullmatch(cells.name) else 1 if counts else None
    return share is not None and len(np.unique(known)) >= share * len(known)


def has_few_levels(text: NumberText) -> bool:
    levels = text.where(text.known).n_unique()
    return bool(levels <= MANY and 2 * levels <= text.known.sum())


def holds_codes(text: NumberText) -> bool:
    """Return whether integers and words form one set of codes, as 17599 and PC 17600 do.

    The alternative is a column of numbers with a few typing errors, which is refused.
    """
    whole = matches(text.cells.text, "[0-9]+")
    others = text.known & ~whole
    if (text.numeric & others & (text.units == "")).any() or MANY * others.sum() < text.known.sum():
        return False
    words = text.where(others).unique()
    in_one_unit = text.numeric[others].all() and len(set(text.units[others])) == 1
    if in_one_unit or not matches(words, ".*[0-9A-Za-z].*").all():
        return False
    return has_few_levels(text) or bool(matches(words, ".*[0-9].*").sum() >= 3)


def holds_codes_with_unit(text: NumberText, unit: str) -> bool:
    """Return whether whole numbers with a unit are levels among words, as in 100m, 400m, Mile."""
    words = text.known & ~text.numeric & (text.cells.text != unit).to_numpy()
    return bool(
        MANY * words.sum() >= text.known.sum()
        and matches(text.where(words), ".*[A-Za-z].*").all()
        and matches(text.where(text.numeric), "[^.,]*").all()
        and has_few_levels(text)
    )


def holds_numbers(table: Table, text: NumberText, declared: Declared) -> bool:
    if text.lists_choices:  # 1,3 is a number only if the table uses decimal commas
        usual = numbers.decimal_of_table(table, declared) or "," * table.points_are_ambiguous
        return usual == "," and bool((text.numeric == text.known).all())
    if not numbers.is_mostly_numbers(text) or text.has_padded_codes:
        return False
    if text.bare is not None or (notation := numbers.shared_unit(text)) is None:
        return text.bare is not None
    return not (holds_codes_with_unit(text, notation.unit) if notation.unit else holds_codes(text))


def kind_of_words(name: str, levels: Levels) -> str:
    counts, words = levels.counts, list(map(as_word, levels.values))
    sentences = [SENTENCE.fullmatch(word) is not None for word in words]
    usual = counts[len(counts) // 2]
    if 2 * (counts == 1).sum() > counts.sum() or (
        usual == 1 and 2 * counts[sentences].sum() > counts.sum()
    ):
        return "text"
    if len(counts) > MANY and (usual <= HANDFUL or POSTAL_NAME.fullmatch(name)):
        return "id"
    return "id" if 10 * counts[:COMMON_LEVELS].sum() < 9 * counts.sum() else "category"


def read_words(
    table: Table, cells: Cells, declared: Declared, wanted: bool, exact: bool
) -> Reading:
    if (
        not wanted
        and cells.storage == "text"
        and 4 * cells.text.n_unique() > 3 * len(cells) + 4 * MANY
    ):
        return Reading("text")  # a shortcut for a column in which most values occur once
    levels = read_levels(cells, declared, exact)
    if len(levels.values) < 2:
        return Reading("constant" if levels.values else "empty")
    kind = "category" if wanted else kind_of_words(cells.name, levels)
    if kind == "text" and cells.storage == "categorical" and len(levels.values) <= MANY:
        kind = "category"
    few = kind == "category" and len(levels.values) <= MANY
    if few and table.asks_about_case and not exact and cells.storage == "text":
        advice = f", or pass {table.option('categories', [cells.name])} if they do differ"
        refuse_near_spellings(table, cells, advice)
    return Reading(kind, levels=levels)


def form_of(table: Table, cells: Cells, declared: Declared) -> str:
    """Return "number", "date", "duration" or "ordered". Any other result means words."""
    if cells.storage != "text":
        return cells.storage
    text = numbers.text_of(table, cells, declared)
    if text.bare is None:
        for form, pattern in (("date", times.DATE), ("duration", times.DURATION)):
            found = matches(cells.text, pattern) & (form == "duration" or ~text.numeric)
            if 2 * found.sum() > text.known.sum():
                return form
    return "number" if holds_numbers(table, text, declared) else "words"


def read_column(table: Table, cells: Cells, declared: Declared, options: ColumnOptions) -> Reading:
    name, wanted = cells.name, options.columns is not None
    if name in options.ignore:
        return Reading("ignored")
    if name in options.categories:
        return read_words(table, cells, declared, wanted=True, exact=True)
    if options.columns is not None and name not in options.columns:
        return Reading("ignored")
    if not wanted and (name in table.ids or ID_NAME.fullmatch(name)):
        declares_groups = cells.storage in ("categorical", "ordered") and name not in table.ids
        if not declares_groups or 2 * len(cells.distinct[0]) > len(cells):
            return Reading("id")

    form = form_of(table, cells, declared)
    if form == "number":
        values, notation = numbers.read_numbers(table, cells, declared)
        if not wanted and not notation.unit and is_row_identifier(cells, values):
            return Reading("id", values)
        sentinels = numbers.find_sentinels(values) if options.sentinels else ()
        return of_numbers(
            numbers.without(values, sentinels), notation=notation, sentinels=sentinels
        )
    if form == "ordered":
        order = tuple(
            v for v in cells.declared_levels() if as_word(v).lower() not in declared.missing_words
        )
        places = match_levels(cells, order, declared)
        return of_numbers(np.where(places < 0, np.nan, places), form=form, order=order)
    if form == "duration" or (form == "date" and wanted):
        seconds = times.read_seconds(table, cells, declared.missing_words)
        of_day = ":" in (word := as_word(next(iter(cells.distinct[0]), ""))) and word.index(":") < 3
        return of_numbers(seconds, form="duration" if of_day else form)
    return Reading("date") if form == "date" else read_words(table, cells, declared, wanted, False)


def read_schema(table: Table, declared: Declared, options: ColumnOptions) -> dict[str, Reading]:
    """Infer each column's kind from all its cells. One error lists all columns with bad cells."""

    key = (
        "schema",
        declared,
        *(own if own is None else frozenset(own) for own in options[:3]),
        options.sentinels,
    )
    if key in table.parsed:
        return dict(table.parsed[key])

    def read(cells: Cells) -> Reading | BadCell:
        try:
            return read_column(table, cells, declared, options)
        except BadCell as problem:
            return problem

    # Arrow and polars release the GIL, so threads speed up long columns.
    with ThreadPoolExecutor(thread_count(None)) as pool:
        each: Any = pool.map if len(table) > 10_000 else map
        found = dict(zip(table.columns, each(read, table.columns.values()), strict=True))
    if problems := [own for own in found.values() if isinstance(own, BadCell)]:
        raise numbers.refusal(table, problems)
    table.parsed[key] = found
    return {name: own for name, own in found.items() if isinstance(own, Reading)}
