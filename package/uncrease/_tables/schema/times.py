"""Dates, times of day and durations as numbers of seconds."""

import datetime
import re
from typing import Any

import numpy as np

from uncrease._io.text import shortened
from uncrease._tables.patterns import MISSING_MARKS
from uncrease._tables.schema.cells import Cells, as_word, range_of
from uncrease._tables.schema.frames import Table
from uncrease_ref import Floats

CLOCK = "[0-9]+:[0-9]{2}(?::[0-9]{2}(?:[.][0-9]+)?)?"
DURATION = f"-?[0-9]+ days?,? [+]?{CLOCK}"  # as pandas and Python write one
YEAR, MONTH = "(?:1[5-9]|2[0-2])[0-9]{2}", "(?:0[1-9]|1[0-2])"
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
NAME = f"(?i:({'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?)[.]?"
MONTH_FIRST, YEAR_FIRST = (
    f"(?:{NAME}|({MONTH}))[-/ ]({YEAR})",
    f"({YEAR})[-/ M](?:{NAME}|({MONTH}))",
)
QUARTER, WEEK = f"({YEAR})[- ]?[Qq]([1-4])", f"({YEAR})[- ]?W([0-5][0-9])"
COMPACT = f"({YEAR})({MONTH})([0-3][0-9])T([0-9]{{2}})([0-9]{{2}})([0-9]{{2}})?Z?"
DATE = (
    "(?:[0-9]{1,4}[-/. ](?:[0-9]{1,2}|[A-Za-z]{3,9})[-/. ][0-9]{1,4}"
    "|[A-Za-z]{3,9} [0-9]{1,2}, [0-9]{4})(?:[ T].*)?|[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}.*)?"
    f"|{MONTH_FIRST}|{YEAR_FIRST}|{QUARTER}|{WEEK}|{COMPACT}"
)
DATE = re.sub(r"\((?!\?)", "(?:", DATE)  # pandas warns of a pattern whose groups capture
DATE_NAME = re.compile(
    r"(?i:(.*[\W_])?(date|datetime|timestamp|datum|fecha|dob)([\W_].*)?)|.*[a-z]Date"
)
# A spreadsheet counts the days since 1900, and a database may write 2024-03-31 as 20240331. These
# ranges are the years from 1927 to 2100.
DATES_AS_NUMBERS = (10_000, 73_000), (19_270_101, 21_000_101)
EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)


def are_dates(name: str, values: Floats) -> bool:
    """Return whether a column is named like a date, and holds dates that were saved as numbers."""
    if not DATE_NAME.fullmatch(name) or re.search(r"(?i)to[\W_]?date", name):
        return False
    low, high = range_of(values)
    return any(first <= low <= high <= last for first, last in DATES_AS_NUMBERS)


def are_seasons(cells: Cells) -> bool:
    """Return whether cells such as 2007-08 each span two years, and so are not months."""

    def is_season(word: str) -> bool:
        found = re.fullmatch("([0-9]{4})[-/]([0-9]{2})", word)
        return bool(found and (int(found[1]) + 1) % 100 == int(found[2])) or not word

    return is_season(cells.word(0)) and all(map(is_season, cells.text.unique().to_list()))


def are_times_of_day(cells: Cells) -> bool:
    return all(
        re.fullmatch(CLOCK, as_word(value))
        for value in cells.distinct[0]
        if as_word(value).lower() not in MISSING_MARKS
    )


def in_iso_form(word: str) -> str:
    """Write a period as its first day, and a compact time with its separators."""

    def first_day(year: str, name: str | None, number: str | int) -> str:
        return f"{year}-{MONTHS.index(name.lower()) + 1 if name else int(number):02}-01"

    if found := re.fullmatch(MONTH_FIRST, word):
        return first_day(found[3], found[1], found[2])
    if found := re.fullmatch(YEAR_FIRST, word):
        return first_day(*found.groups())
    if found := re.fullmatch(QUARTER, word):
        return first_day(found[1], None, 3 * int(found[2]) - 2)
    if found := re.fullmatch(WEEK, word):
        return datetime.date.fromisocalendar(int(found[1]), int(found[2]), 1).isoformat()
    if found := re.fullmatch(COMPACT, word):
        return "{}-{}-{}T{}:{}:{}".format(*found.groups("00"))
    return word.replace("/", "-").replace("Z", "+00:00")


def seconds_of(value: Any) -> float:
    """Return seconds since 1970 in UTC, or since midnight. Text must have the year first."""
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    word = as_word(value.to_timestamp() if hasattr(value, "to_timestamp") else value)
    if re.fullmatch(f"{DURATION}|{CLOCK}|-?[0-9]+ days", word):
        parts = re.findall("-?[0-9.]+", word if "day" in word else f"0 {word}")
        days, hours, minutes, seconds = map(float, [*parts, "0", "0", "0"][:4])
        return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    moment = datetime.datetime.fromisoformat(in_iso_form(word))
    return (moment.replace(tzinfo=moment.tzinfo or EPOCH.tzinfo) - EPOCH).total_seconds()


def read_seconds(table: Table, cells: Cells, missing_words: frozenset[str]) -> Floats:
    (values, codes), seconds = cells.distinct, list[float]()
    missing = MISSING_MARKS | missing_words | {"nat"}
    try:
        seconds.extend(np.nan if as_word(v).lower() in missing else seconds_of(v) for v in values)
    except ValueError:
        row = int(np.argmax(codes == len(seconds)))
        raise ValueError(
            f"{table.place(row, cells.name)}: {shortened(cells.word(row))!r} is not a date like"
            " 2024-03-31 or a time like 14:30. Write it so, or pass"
            f" {table.option('categories', [cells.name])} to learn from it as words"
        ) from None
    return np.asarray(cells.mapped(seconds, np.nan))
