"""Infers the kind of each column. Files, DataFrames and all commands share these rules."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, NamedTuple

import numpy as np

from uncrease._backend.threads import thread_count
from uncrease._tables.schema import numbers, times
from uncrease._tables.schema.cells import FEW, Cells, Value, as_word, has_fractions, range_of
from uncrease._tables.schema.declared import ColumnOptions, Declared
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.identifiers import identifies_rows, is_named_like_an_id
from uncrease._tables.schema.levels import BLANK, Levels, levels_of_flag, match_levels, read_levels
from uncrease._tables.schema.notation import NumberText, matches
from uncrease._tables.schema.refusals import BadCell, OtherDecimalMark, refusal
from uncrease._tables.schema.sentinels import Sentinels, find_sentinels
from uncrease._tables.schema.units import Notation, find_notation
from uncrease._tables.schema.vectors import chosen_vectors, read_vectors
from uncrease_ref import Floats

# What a column's numbers stand for: seconds for dates and durations, ranks for ordered levels.
Form = Literal["plain", "date", "duration", "ordered"]
LEARNT = ("number", "category", "vector")
HANDFUL = 5  # A map can learn nothing about a level with this many rows or fewer.
# A column of words is an id unless this many of its commonest levels cover 90% of the rows.
COMMON_LEVELS = 100
# Free text has eight words, which a level rarely has, or three words and a full stop.
SENTENCE = re.compile(r"(\S+\s+){7}.*|(\S+\s+){2}.*[a-z]{4}[.!?]", re.S)
# A variant of a numeric code, as 136A, 207a, c168 and 98115-4820 are. Other letters are units.
VARIANT = re.compile(r"[A-Za-z]{1,3}[0-9]+|[0-9]+([A-Z]{1,2}|[a-e])|[0-9]{4,}[-/][0-9]+")
RARE = 0.05  # Cells that are not numbers may be slips below this share, and are meant above it.


class Reading(NamedTuple):
    """A column's inferred kind, with its parsed numbers, levels or vectors if it has any."""

    kind: str
    numbers: Floats | None = None  # a category of 0 and 1 has both numbers and levels
    form: Form = "plain"
    notation: Notation = Notation()
    sentinels: tuple[float, ...] = ()
    order: tuple[Value, ...] = ()  # the ordered levels, if the numbers are their ranks
    levels: Levels | None = None
    vectors: Any = None
    doubtful: tuple[float, ...] = ()  # numbers that look like sentinels, and were kept
    odd_words: tuple[str, ...] = ()  # the cells that kept a column of numbers from being one


def of_numbers(values: Floats, **details: Any) -> Reading:
    low, high = range_of(values)
    kind = "number" if low < high else "constant" if low == high else "empty"
    return Reading(kind, values, **details)


def kind_of_words(levels: Levels) -> str:
    counts, words = levels.counts, list(map(as_word, levels.values))
    sentences = sum(SENTENCE.fullmatch(word) is not None for word in words)
    rows, median = counts.sum(), counts[len(counts) // 2]
    if 2 * (counts == 1).sum() > rows or (median == 1 and 2 * sentences > len(counts)):
        return "text"
    mostly_rare = median <= HANDFUL and 3 * counts[counts <= HANDFUL].sum() > rows
    scattered = 10 * counts[:COMMON_LEVELS].sum() < 9 * rows
    return "id" if len(counts) > FEW and (mostly_rare or scattered) else "category"


def read_words(cells: Cells, declared: Declared, wanted: bool, exact: bool = False) -> Reading:
    is_text = cells.storage == "text"
    if not wanted and is_text and 4 * cells.text.n_unique() > 3 * len(cells) + 4 * FEW:
        return Reading("text")  # a shortcut for a column in which most values occur once
    levels = read_levels(cells, declared, exact)
    if len(levels.values) < 2:
        return Reading("constant" if levels.values else "empty")
    declares_groups = cells.storage == "categorical" and len(levels.values) <= FEW
    return Reading(
        "category" if wanted or declares_groups else kind_of_words(levels), levels=levels
    )


def read_numbers_and_words(text: NumberText, problem: BadCell, words: Reading) -> Reading:
    """Decide on a column of numbers in which some cells are not, or raise the problem.

    `words` is its reading as words. That loses nothing if it has few values. Other columns are
    carried if they are codes or nearly empty, and what is left is a measurement with bad cells.
    """
    odd, count = problem.words(), int(text.known.sum())
    words = words._replace(odd_words=tuple(sorted(odd)))
    # Cells such as 0.45 beside 45%, or 3,25 beside 1.5, are numbers whose value is in doubt.
    in_doubt = isinstance(problem, OtherDecimalMark) or "%" in text.units[text.numeric]
    if any(re.fullmatch("(?i)[-+]?inf(inity)?", word) for word in odd) or (
        in_doubt and text.numeric[problem.rows].all()
    ):
        raise problem
    if text.has_few_values:
        return words._replace(kind="category")
    if count < 2 * FEW and 2 * count < len(text.cells):
        return words._replace(kind="text")
    are_whole = matches(text.text, "[0-9]+").sum() + len(problem.rows) == count
    are_rare = len(problem.rows) < RARE * count
    if are_whole and are_rare and all(map(VARIANT.fullmatch, odd)):
        return words._replace(kind="id")
    in_one_unit = text.numeric[problem.rows].all() and len({*text.units[problem.rows]}) == 1
    with_digits = sum(bool(re.search("[0-9]", word)) for word in odd)
    if are_whole and not are_rare and not in_one_unit and with_digits >= 3:
        return words  # codes of several forms, as 17599 and PC 17600 are
    if matches(text.text, "0[0-9]+").any():  # only codes are padded with zeros
        return words
    raise problem


def form_of(table: Table, cells: Cells, declared: Declared) -> str:
    """Return "number", "date", "duration", "ordered" or "vector". Anything else means words."""
    if cells.storage != "text":
        return cells.storage
    text = numbers.text_of(table, cells, declared)
    if text.bare is None:
        for form, pattern in (("date", times.DATE), ("duration", times.DURATION)):
            if 2 * matches(text.text, pattern).sum() > text.known.sum():
                return "words" if times.are_seasons(cells) else form
    if text.lists_choices:  # 1,3 is a number only if the table uses decimal commas
        usual = numbers.decimal_of_table(table, declared) or "," * table.points_are_ambiguous
        return "number" if usual == "," and (text.numeric == text.known).all() else "words"
    if not text.is_mostly_numbers or text.has_padded_codes:
        return "words"
    return "number" if find_notation(text) else "words"


def read_as_numbers(table: Table, cells: Cells, declared: Declared, wanted: bool) -> Reading:
    try:
        values, notation = numbers.read_numbers(table, cells, declared)
    except BadCell as problem:
        if cells.storage != "text":
            raise
        text = numbers.text_of(table, cells, declared)
        found = read_numbers_and_words(text, problem, read_words(cells, declared, wanted))
        if wanted and found.kind != "category":
            raise
        return found
    if notation.other_units or notation.suffixes:
        text = numbers.text_of(table, cells, declared)
        if text.has_few_values and not has_fractions(text.values(notation.decimal or ".")):
            return read_words(cells, declared, wanted=True)  # as 1st and 4th, or 400m and 5k are
    if not wanted and not notation.unit and times.are_dates(cells.name, values):
        return Reading("date")
    if not wanted and not notation.unit and identifies_rows(cells, values):
        return Reading("id", values)
    found = of_numbers(values, notation=notation)
    if found.kind == "constant" and np.isnan(values).any():  # a tick box may hold 1 or nothing
        words = read_words(cells, declared, wanted=True)
        if words.levels and len(words.levels.values) == 2 and BLANK in words.levels.values:
            return found._replace(kind="category", levels=words.levels)
    return found


def read_named_id(table: Table, cells: Cells, declared: Declared) -> Reading | None:
    """Read a column that is named like an id. Return None if its cells show that it is not one."""
    if cells.storage in ("categorical", "ordered"):
        return None if 2 * len(cells.distinct[0]) <= len(cells) else Reading("id")
    if cells.storage == "number" and has_fractions(cells.numbers):
        return None
    text = numbers.text_of(table, cells, declared)
    if cells.storage == "text" and text.has_only_measurements:
        return None
    groups = read_words(cells, declared, wanted=True) if text.has_few_values else None
    return groups if groups and groups.kind == "category" else Reading("id")


def parse_column(table: Table, cells: Cells, declared: Declared, options: ColumnOptions) -> Reading:
    """Read a column by itself. Sentinels are still among its numbers."""
    name, wanted = cells.name, options.asks_for(cells.name)
    if name in options.ignore:
        return Reading("ignored")
    if name in options.categories:
        return read_words(cells, declared, wanted=True, exact=True)
    if options.columns is not None and name not in options.columns:
        return Reading("ignored")
    if not wanted and name in table.ids:
        return Reading("id")
    is_named_id = not wanted and cells.storage != "vector" and is_named_like_an_id(name)
    if is_named_id and (found := read_named_id(table, cells, declared)):
        return found

    form = form_of(table, cells, declared)
    if form == "number":
        return read_as_numbers(table, cells, declared, wanted)
    if form == "vector":
        return Reading("vector", vectors=read_vectors(table, cells))
    if form == "ordered":
        order = tuple(
            v for v in cells.declared_levels() if as_word(v).lower() not in declared.missing_words
        )
        places = match_levels(cells, order, declared)
        return of_numbers(np.where(places < 0, np.nan, places), form=form, order=order)
    if form == "duration" or (form == "date" and wanted):
        seconds = times.read_seconds(table, cells, declared.missing_words)
        return of_numbers(seconds, form="duration" if times.are_times_of_day(cells) else form)
    return Reading("date") if form == "date" else read_words(cells, declared, wanted)


def settle_numbers(readings: dict[str, Reading], sentinels: bool) -> dict[str, Reading]:
    """Take the sentinels out of the numbers, and make categories of those that are flags."""
    plain = {
        name: own.numbers
        for name, own in readings.items()
        if own.numbers is not None and own.form == "plain" and own.kind != "id"
    }
    found, settled = find_sentinels(plain) if sentinels else Sentinels({}, {}), dict(readings)
    for name, values in plain.items():
        own = readings[name]._replace(doubtful=found.doubtful.get(name, ()))
        if codes := found.codes.get(name):
            values = numbers.without(values, codes)
            own = of_numbers(values, notation=own.notation, sentinels=codes)
        if not own.notation.unit and (levels := levels_of_flag(values)):
            own = own._replace(kind="category", levels=levels)
        settled[name] = own
    return settled


def read_column(table: Table, cells: Cells, declared: Declared, options: ColumnOptions) -> Reading:
    """Read a column that stands apart from the table's schema, such as a label."""
    reading = parse_column(table, cells, declared, options)
    return settle_numbers({cells.name: reading}, options.sentinels)[cells.name]


def read_schema(table: Table, declared: Declared, options: ColumnOptions) -> dict[str, Reading]:
    """Infer each column's kind from all its cells. One error lists all columns with bad cells."""
    key = "schema", declared, *(frozenset(own) if isinstance(own, set) else own for own in options)
    if key in table.parsed:
        return dict(table.parsed[key])
    vectors = chosen_vectors(table, options)

    def read(cells: Cells) -> Reading | BadCell:
        if (
            vectors
            and cells.name not in (*vectors, *options.ignore)
            and not options.asks_for(cells.name)
        ):
            return Reading("carried" if options.columns is None else "ignored")
        try:
            return parse_column(table, cells, declared, options)
        except BadCell as problem:
            return problem

    # Arrow and polars release the GIL, so threads speed up long columns.
    with ThreadPoolExecutor(thread_count(None)) as pool:
        each: Callable[..., Any] = pool.map if len(table) > 10_000 else map
        found = dict(zip(table.columns, each(read, table.columns.values()), strict=True))
    if problems := [own for own in found.values() if isinstance(own, BadCell)]:
        raise refusal(table, problems)
    table.parsed[key] = settle_numbers(found, options.sentinels)
    return dict(table.parsed[key])
