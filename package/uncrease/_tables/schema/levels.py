"""The cells of a column as the levels of a category."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from uncrease._tables.patterns import MISSING_MARKS, as_float, folded
from uncrease._tables.schema.cells import Cells, Value, as_word, plain
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.numbers import Declared
from uncrease_ref import Indices

# The words that forms write for a ticked box. An unticked box is left blank.
TICKS = frozenset(["x", "true", "yes", "y", "on", "checked", "selected", "✓", "✔", "☑"])
BLANK = ""  # the level of a box that is not ticked
UNSEEN = -2  # the level index of a word that the fit did not see


class Levels(NamedTuple):
    values: list[Value]  # the commonest first, and equally common ones by their spelling
    counts: Indices
    codes: Indices  # each row's index into `values`, or -1 for a missing value
    merged: list[tuple[str, str]]  # pairs of a spelling and the level that it was merged into


def loosely(word: str) -> str | float:
    """Return a key that ignores case and notation, since other programs turn 01 or 1.0 into 1."""
    number = as_float(word)
    return folded(word) if np.isnan(number) else number


def gap_spellings(spellings: set[str], declared: Declared, exact: bool) -> set[str]:
    """Return the spellings that mark a missing value. Among two-letter codes, NA is a level."""
    told = {word for word in spellings if word.lower() in declared.missing_words | {""}}
    if declared.na_values:
        told |= {word for word in spellings if as_float(word) in declared.missing_numbers}
    usual = set() if exact else {word for word in spellings if word.lower() in MISSING_MARKS}
    others = spellings - told - usual
    for word, alike in (("NA", str.isupper), ("Na", str.istitle)):
        short = all(len(own) <= 2 and own.isalpha() and alike(own) for own in others)
        if short and 2 * sum(len(own) == 2 for own in others) >= max(len(others), 1):
            usual.discard(word)
    return told | usual


def is_one_word(spellings: list[str]) -> bool:
    """Return whether spellings that differ only in case may be merged.

    Case matters in short or mixed-case words, such as the genotypes Aa and AaBb.
    """
    plainly_cased = (
        word.islower()
        or word.isupper()
        or word[1:].islower()
        or word.istitle()
        or word.lower() == word.upper()
        for word in spellings
    )
    return len(folded(spellings[0])) > 2 and all(plainly_cased)


def read_levels(cells: Cells, declared: Declared, exact: bool) -> Levels:
    """Find a column's levels. Unless `exact`, merge spellings and treat NA as missing."""
    exact = exact or cells.storage in ("categorical", "ordered")
    distinct, codes = cells.distinct
    spellings, rows = list(map(as_word, distinct)), np.bincount(codes[codes >= 0]).tolist()
    missing, counts = gap_spellings(set(spellings), declared, exact), Counter[str]()
    for word, count in zip(spellings, rows, strict=True):
        counts[word] += count
    ranked = sorted(counts.keys() - missing, key=lambda word: (-counts[word], word))

    groups = defaultdict(list)
    for word in ranked:
        groups[word if exact else folded(word)].append(word)
    merged = [
        (word, own[0])
        for own in groups.values()
        if len(own) > 1 and is_one_word(own)
        for word in own[1:]
    ]
    if not exact and len(ranked) == 1 and ranked[0].lower() in TICKS and missing <= {BLANK}:
        counts[BLANK] = len(cells) - counts[ranked[0]]
        ranked += [BLANK] * (counts[BLANK] > 0)
    for word, first in merged:
        counts[first] += counts[word]
    ranked = sorted(
        {*ranked} - {word for word, _ in merged}, key=lambda word: (-counts[word], word)
    )

    places = {word: place for place, word in enumerate(ranked)}
    places |= {word: places[first] for word, first in merged}
    # If a column holds both 1 and "1", the level is stored as the number.
    pairs = sorted(
        zip(spellings, map(plain, distinct), strict=True), key=lambda p: not isinstance(p[1], str)
    )
    values = dict(pairs)
    return Levels(
        [values.get(word, word) for word in ranked],
        np.array([counts[word] for word in ranked], np.int64),
        cells.mapped([places.get(word, -1) for word in spellings], places.get(BLANK, -1)),
        merged,
    )


def refuse_near_spellings(table: Table, cells: Cells, advice: str = "") -> None:
    """Raise an error if two words differ only in case, width or a final full stop."""
    (values, codes), firsts = cells.distinct, dict[str, str]()
    for row in np.sort(np.unique(codes, return_index=True)[1][int(codes.min() < 0) :]).tolist():
        word = as_word(values[codes[row]])
        if (
            first := firsts.setdefault(folded(word), word)
        ) != word and word.lower() not in MISSING_MARKS:
            raise ValueError(
                f"{table.place(row, cells.name)}: {word!r} and {first!r} differ only in case or"
                f" form; spell them alike{advice}"
            )


def match_levels(cells: Cells, levels: tuple[Value, ...], declared: Declared) -> Indices:
    """Return each row's index into the fitted levels, -1 for a missing value, or UNSEEN."""
    places = {as_word(level): place for place, level in enumerate(levels)}
    counts = Counter(map(loosely, places))
    loose = {loosely(word): at for word, at in places.items() if counts[loosely(word)] == 1}
    spellings = list(map(as_word, cells.distinct[0]))
    marks = declared.missing_words | {""} | (MISSING_MARKS if cells.storage == "text" else set())

    def place_of(word: str) -> int:
        if word in places:
            return places[word]
        is_missing_mark = word.lower() in marks or as_float(word) in declared.missing_numbers
        return -1 if is_missing_mark else loose.get(loosely(word), UNSEEN)

    return np.asarray(cells.mapped(list(map(place_of, spellings)), places.get(BLANK, -1)))
