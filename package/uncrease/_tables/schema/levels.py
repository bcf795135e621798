"""The cells of a column as the levels of a category."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from uncrease._tables.patterns import MISSING_MARKS, as_float, folded
from uncrease._tables.schema.cells import FEW, Cells, Value, as_word, plain
from uncrease._tables.schema.declared import Declared
from uncrease_ref import Floats, Indices

BLANK = ""  # the level of the blank cells in a column that has just one value, such as a tick box
UNSEEN = -2  # the level index of a word that the fit did not see
# The spellings of true and false, as `loosely` gives them. A tick's opposite is a blank.
OPPOSITES: dict[str | float, str | float] = {
    1: 0,
    "true": "false",
    "yes": "no",
    "y": "n",
    "t": "f",
    "on": "off",
}
OPPOSITES |= dict.fromkeys(["x", "checked", "selected", "✓", "✔", "☑"], BLANK)
TRUTHS = dict.fromkeys(OPPOSITES, True) | dict.fromkeys(OPPOSITES.values(), False)
GENOTYPE = re.compile(r"(?i)(([a-z])\2)+")  # such as Aa or AaBb, whose case is their meaning


class Levels(NamedTuple):
    values: list[Value]  # the commonest first, and equally common ones by their spelling
    counts: Indices
    codes: Indices  # each row's index into `values`, or -1 for a missing value
    merged: list[tuple[str, str]]  # pairs of a spelling and the level that it was merged into
    marks: frozenset[str] = frozenset()  # the spellings of its missing values, in lower case


def loosely(word: str) -> str | float:
    """Return a key that ignores case and notation, since other programs turn 01 or 1.0 into 1."""
    number = as_float(folded(word))
    return folded(word) if np.isnan(number) else number


def gap_spellings(spellings: set[str], declared: Declared, exact: bool) -> set[str]:
    """Return the spellings that mark a missing value. Among two-letter codes, NA is a level."""
    told = {word for word in spellings if not word or declared.marks_as_missing(word)}
    usual = set() if exact else {word for word in spellings if word.lower() in MISSING_MARKS}
    others = spellings - told - usual
    for word, alike in (("NA", str.isupper), ("Na", str.istitle)):
        short = all(len(own) <= 2 and own.isalpha() and alike(own) for own in others)
        if short and 2 * sum(len(own) == 2 for own in others) >= max(len(others), 1):
            usual.discard(word)
    return told | usual


def is_flag(spellings: Collection[str]) -> bool:
    """Return whether all spellings mean true or false, and both occur.

    A single letter may be a code, so it counts only beside its opposite or a blank.
    """
    keys = set(map(loosely, spellings)) if len(spellings) <= FEW else {""}
    letters = {key for key in keys if isinstance(key, str) and len(key) == 1}
    paired = {key for pair in OPPOSITES.items() if keys >= {*pair} for key in pair}
    lone = letters - paired if BLANK not in keys else set()
    return not lone and {TRUTHS.get(key) for key in keys} == {True, False}


def merged_spellings(ranked: list[str]) -> list[tuple[str, str]]:
    """Pair each spelling with a commoner one that differs only in case, or means the same truth."""
    firsts: dict[str | bool, str] = {}
    flag, pairs = is_flag(ranked), []
    for word in ranked:
        key = TRUTHS[loosely(word)] if flag else word if GENOTYPE.fullmatch(word) else folded(word)
        if (first := firsts.setdefault(key, word)) != word:
            pairs.append((word, first))
    return pairs


def blanks_are_a_level(filled: int, blank: int) -> bool:
    """Beside a single value, a stray blank or two are missing values, and more are an answer."""
    return blank >= min(filled, 3) > 0


def read_levels(cells: Cells, declared: Declared, exact: bool) -> Levels:
    """Find a column's levels. Unless `exact`, merge spellings and treat NA as missing."""
    exact = exact or cells.storage in ("categorical", "ordered")
    distinct, codes = cells.distinct
    spellings, rows = list(map(as_word, distinct)), np.bincount(codes[codes >= 0]).tolist()
    missing, counts = gap_spellings(set(spellings), declared, exact), Counter[str]()
    for word, count in zip(spellings, rows, strict=True):
        counts[word] += count

    def by_count(words: Collection[str]) -> list[str]:
        return sorted(words, key=lambda word: (-counts[word], word))

    merged = [] if exact else merged_spellings(by_count(counts.keys() - missing))
    for word, first in merged:
        counts[first] += counts.pop(word)
    ranked = by_count(counts.keys() - missing)
    blanks = {word for word in missing if not declared.marks_as_missing(word)}
    # If a column holds both 1 and "1", the level is stored as the number.
    pairs = zip(spellings, map(plain, distinct), strict=True)
    values = dict(sorted(pairs, key=lambda pair: not isinstance(pair[1], str)))
    if len(ranked) == 1:
        counts[BLANK] = int((codes < 0).sum()) + sum(counts[word] for word in blanks)
        if blanks_are_a_level(counts[ranked[0]], counts[BLANK]):
            ranked, values = by_count([*ranked, BLANK]), {}

    places = {word: place for place, word in enumerate(ranked)}
    places |= {word: places[first] for word, first in merged}
    places |= dict.fromkeys(blanks, blank := places.get(BLANK, -1))
    return Levels(
        [values.get(word, word) for word in ranked],
        np.array([counts[word] for word in ranked], np.int64),
        cells.mapped([places.get(word, -1) for word in spellings], blank),
        merged,
        frozenset(word.lower() for word in missing),
    )


def levels_of_flag(values: Floats) -> Levels | None:
    """Return the levels of numbers that are all 0 or 1, with both among them."""
    if any(own not in (0, 1) and own == own for own in values[:FEW].tolist()):
        return None
    zeros, ones = (int(np.count_nonzero(values == own)) for own in (0, 1))
    if not zeros or not ones or zeros + ones < np.count_nonzero(~np.isnan(values)):
        return None
    first = int(ones > zeros)
    codes = np.where(np.isnan(values), -1, values != first)
    return Levels([first, 1 - first], np.array([max(zeros, ones), min(zeros, ones)]), codes, [])


def match_levels(
    cells: Cells, levels: tuple[Value, ...], declared: Declared, sentinels: tuple[float, ...] = ()
) -> Indices:
    """Return each row's index into the fitted levels, -1 for a missing value, or UNSEEN."""
    places = {as_word(level): place for place, level in enumerate(levels)}
    counts = Counter(map(loosely, places))
    loose = {loosely(word): at for word, at in places.items() if counts[loosely(word)] == 1}
    if len(places) == 2 and is_flag(places):
        by_truth = {TRUTHS[loosely(word)]: at for word, at in places.items()}
        loose = {key: by_truth[truth] for key, truth in TRUTHS.items()}
    blank, is_declared = places.get(BLANK, -1), cells.storage in ("categorical", "ordered")

    def place_of(word: str) -> int:
        if word in places:
            return places[word]
        if declared.marks_as_missing(word) or as_float(word) in sentinels:
            return -1
        if not word or (word.lower() in MISSING_MARKS and not is_declared):
            return blank
        return loose.get(loosely(word), UNSEEN)

    return np.asarray(cells.mapped([place_of(as_word(own)) for own in cells.distinct[0]], blank))
