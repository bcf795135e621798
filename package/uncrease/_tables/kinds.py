"""What a column of a table is: a number, a category, or something to carry along."""

import re

import numpy as np
import pandas as pd

from uncrease._tables.frames import as_float, as_word, distinct_values, holds_numbers, numbers_of
from uncrease._tables.words import CODE, DATE, ID_NAME, NUMBER_GAPS

LEARNT = ("number", "category")
COUNTER_ROWS = 20  # from which whole numbers don't rise by one in every row by chance
# Eight words, which an answer in a form rarely has, or three and a full stop.
SENTENCE = re.compile(r"(\S+\s+){7}.*|(\S+\s+){2}.*[a-z]{4}[.!?]", re.S)
NUMBERING = re.compile(
    "(sample|subject|patient|participant|record|serial)[ _.-]?(no|num|number)|rownames?", re.I
)


def counts_rows(series: pd.Series) -> bool:
    if not holds_numbers(series) or len(series) < COUNTER_ROWS:
        return False
    return bool((series.diff().iloc[1:].fillna(0) == 1).all())


def is_id(series: pd.Series) -> bool:
    if isinstance(series.dtype, pd.CategoricalDtype) and 2 * series.nunique() <= len(series):
        return False
    return any(name.fullmatch(series.name) for name in (ID_NAME, NUMBERING)) or counts_rows(series)


def kind_of(series: pd.Series, wanted: bool) -> str:
    """Judge by the cells. A column that is `wanted` is learnt from if it varies at all."""
    if holds_numbers(series):
        return {0: "empty", 1: "constant"}.get(series.nunique(), "number")
    values, codes = distinct_values(series)
    if len(values) < 2:
        return "constant" if values else "empty"
    if isinstance(series.dtype, pd.CategoricalDtype):
        return "category"
    words, counts = list(map(as_word, values)), np.bincount(codes[codes >= 0])

    def most(marks: list[bool]) -> bool:
        return bool(2 * counts[marks].sum() > counts.sum())

    numeric = [not np.isnan(as_float(word)) for word in words]
    gaps = [word.lower() in NUMBER_GAPS for word in words]
    if 2 * counts[numeric].sum() > counts.sum() - counts[gaps].sum() and not any(
        map(CODE.fullmatch, words)
    ):
        return kind_of(pd.Series(numbers_of(series)), wanted)
    if series.dtype.kind in "mM" or most([DATE.fullmatch(word) is not None for word in words]):
        return "category" if wanted else "date"
    free = most(list(counts == 1)) or most([bool(SENTENCE.fullmatch(word)) for word in words])
    return "text" if free and not wanted else "category"


def describe(kinds: dict[str, str], most: int = 12) -> str:
    """Say in one line how each column was taken."""
    names: dict[str, list[str]] = {}
    for name, kind in kinds.items():
        names.setdefault(kind if kind in (*LEARNT, "label") else f"carried ({kind})", []).append(
            name
        )
    return "; ".join(
        f"{kind}: {', '.join(own[:most])}" + f" and {len(own) - most:,} more" * (len(own) > most)
        for kind, own in names.items()
    )
