"""Finds the numbers that are codes for a missing value, such as -999.

A true value can look like such a code: a fixed loss of -10, a return of -100, a price of 99.99. So
a code needs evidence. It is written in nines, or several columns have it outside their values.
"""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from uncrease._tables.schema.cells import as_word
from uncrease_ref import Floats, Mask

# Prices end in .99, so a positive code with two decimals is not taken for one.
NINES = re.compile(r"-9+(\.9+)?|99+|999+\.9")
SEVERAL = 3  # Two columns may share a true value, as this year's profit and last year's do.
LEAST_COUNT = 3  # A true extreme seldom repeats.
# A code is at least this many times as large as all other values on its side of zero.
LEAST_SIZE = 3
# Distances from the other values are counted in steps, which are those values' median spacing. A
# code is far from them beyond this many steps, and apart from them once it skips a step.
FAR, APART = 10, 1.5
SAME_ROWS = 0.9  # the share of two columns' rows with a code that they must have in common


class Candidate(NamedTuple):
    """A column's least or greatest value, if it could be a code."""

    name: str
    rows: Mask
    steps: float  # from the other values; 0 if there is only one of those
    n_others: int  # distinct values

    @property
    def repeats(self) -> bool:
        return int(np.count_nonzero(self.rows)) >= LEAST_COUNT

    def is_in(self, rows: Mask) -> bool:
        """Return whether it is in nearly the same rows."""
        both, either = np.count_nonzero(self.rows & rows), np.count_nonzero(self.rows | rows)
        return bool(both >= SAME_ROWS * either)


class Sentinels(NamedTuple):
    codes: dict[str, tuple[float, ...]]  # by column
    doubtful: dict[str, tuple[float, ...]]  # these look like codes, but lack the evidence


def candidates_of(columns: dict[str, Floats]) -> dict[float, list[Candidate]]:
    found = defaultdict(list)
    for name, values in columns.items():
        for sign, end in (
            (-1, np.fmin.reduce(values, initial=0)),
            (1, np.fmax.reduce(values, initial=0)),
        ):
            if not (end < 0 and end % 1 == 0) and not NINES.fullmatch(as_word(float(end))):
                continue
            rows = values == end
            others = sign * values[~np.isnan(values) & ~rows]
            if len(others) and abs(end) >= LEAST_SIZE * others.max():
                spacings = np.diff(np.unique(others))
                steps = (abs(end) - others.max()) / np.median(spacings) if len(spacings) else 0.0
                found[float(end)].append(Candidate(name, rows, float(steps), len(spacings) + 1))
    return found


def in_the_same_rows(candidates: list[Candidate]) -> list[Candidate]:
    """Return the largest group of candidates that are in exactly the same rows."""
    groups = defaultdict(list)
    for own in candidates:
        groups[np.packbits(own.rows).tobytes()].append(own)
    return max(
        groups.values(), key=lambda group: (len(group), min(own.name for own in group)), default=[]
    )


def columns_with_code(code: float, candidates: list[Candidate]) -> list[str]:
    """Return the columns in which this value is a code, if the evidence shows that it is one."""
    repeated = [own for own in candidates if own.repeats]
    witnesses = [own for own in repeated if own.steps > FAR]
    if len(witnesses) < (1 if NINES.fullmatch(as_word(code)) else SEVERAL):
        # Questions that were not asked have the code in the same rows, however near it lies. But
        # so have the columns of -1, 0 and 1 that stand for one category in a regression.
        witnesses = in_the_same_rows([own for own in repeated if own.n_others > 2])
        if len(witnesses) < SEVERAL:
            return []
    skipped = in_the_same_rows(witnesses)[0].rows
    # A single 99 may be a true score, but a single -99 among scores is not.
    return [
        own.name
        for own in candidates
        if (own.steps > APART and (own.repeats or code < 0)) or own.is_in(skipped)
    ]


def find_sentinels(columns: dict[str, Floats]) -> Sentinels:
    found = Sentinels({}, {})
    for code, candidates in sorted(candidates_of(columns).items()):
        coded = set(columns_with_code(code, candidates))
        for own in candidates:
            if own.name in coded or (own.steps > FAR and own.repeats):
                into = found.codes if own.name in coded else found.doubtful
                into[own.name] = (*into.get(own.name, ()), code)
    return found
