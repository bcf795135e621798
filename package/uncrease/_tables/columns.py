"""A learnt column as features of a map, and how far its cells lie from the prototypes."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._tables.frames import as_float, as_word, distinct_values, numbers_of
from uncrease._tables.words import GAPS, folded
from uncrease_ref import Floats

MOST_LEVELS = 100  # of a category; any further one has under 1% of the rows
# A number is learnt as at most this many central ranges beyond the central range, which holds nine
# rows in ten. That is 11 standard deviations of a Gaussian, and passes 99.7% of a log-normal.
REACH = 3


def loosely(word: str) -> str | float:
    """Give what survives a trip through another program, which may turn 01 or 1.0 into 1."""
    number = as_float(word)
    return folded(word) if np.isnan(number) else number


class Column(NamedTuple):
    """Cells are floats: a number, or the place of a category among the levels. A gap is NaN."""

    name: str
    divisor: float  # which gives the column a variance of 1 over all its features
    levels: tuple[Any, ...] = ()  # of a category, which has one feature of 0 or 1 for each
    low: float = 0.0
    high: float = 1.0

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name} = {as_word(level)}" for level in self.levels] or [self.name]

    def words(self, series: pd.Series) -> tuple[list[Any], ref.Indices]:
        return distinct_values(series, GAPS - {as_word(level).lower() for level in self.levels})

    def cells(self, series: pd.Series) -> Floats:
        if not self.levels:
            return numbers_of(series)
        places = {as_word(level): place for place, level in enumerate(self.levels)}
        spellings = Counter(map(loosely, places))
        loose = {loosely(word): at for word, at in places.items() if spellings[loosely(word)] == 1}
        values, codes = self.words(series)
        found = [
            places.get(word, loose.get(loosely(word), np.nan)) for word in map(as_word, values)
        ]
        return np.array([*found, np.nan])[codes]

    def unseen(self, series: pd.Series) -> list[Any]:
        return self.words(series[np.isnan(self.cells(series))])[0] if self.levels else []

    def features(self, cells: Floats) -> Floats:
        if not self.levels:
            return cells.clip(self.low, self.high)[:, None]
        hot = cells[:, None] == np.arange(len(self.levels))
        return np.where(np.isnan(cells)[:, None], np.nan, hot)

    def squares(self, cells: Floats, prototypes: Floats, units: ref.Indices) -> Floats:
        """Give each cell's squared distance from its unit, whose features are in `prototypes`."""
        if not self.levels:
            with np.errstate(over="ignore"):
                return np.asarray(np.square((cells - prototypes[units, 0]) / self.divisor))
        own = prototypes[units, np.nan_to_num(cells).astype(np.int64)]
        lengths = np.square(prototypes).cumsum(1)[:, -1]  # in order, for the same bits everywhere
        squares = np.maximum(lengths[units] - 2 * own + 1, 0) / (self.divisor * self.divisor)
        return np.where(np.isnan(cells), np.nan, squares)

    def values(self, prototypes: Floats) -> NDArray[Any]:
        """Give each unit's number, or its commonest category."""
        if not self.levels:
            return prototypes[:, 0]
        return np.array([self.levels[place] for place in prototypes.argmax(1)], object)


def number_column(series: pd.Series, run: Runner) -> Column:
    cells = numbers_of(series)
    cells = np.sort(cells[~np.isnan(cells)])
    tail = len(cells) // 20
    if cells[tail] == cells[-1 - tail]:  # as in a column of rare events
        tail = 0
    low, high = float(cells[tail]), float(cells[-1 - tail])
    low, high = low - REACH * (high - low), high + REACH * (high - low)
    [divisor] = run(ref.column_scales, cells.clip(low, high)[:, None])
    return Column(series.name, float(divisor), (), low, high)


def category_column(series: pd.Series) -> Column:
    values, codes = distinct_values(series)
    counts = np.bincount(codes[codes >= 0]).tolist()
    kept = sorted(range(len(values)), key=lambda i: (-counts[i], as_word(values[i])))[:MOST_LEVELS]
    total = sum(counts[i] for i in kept)
    variance = 1 - sum(counts[i] ** 2 for i in kept) / total**2
    return Column(series.name, math.sqrt(variance), tuple(values[i] for i in kept))
