"""Where the rows of a table land on a map, and how far from their units."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from uncrease._estimators.som import KohonenSOM
from uncrease._tables.columns import Column
from uncrease_ref import Floats, Indices

BLOCK_CELLS = 2**22  # of features at once, since a category has many


class Coded(NamedTuple):
    columns: list[Column]
    cells: list[Floats]  # per column

    @classmethod
    def of(cls, columns: list[Column], frame: pd.DataFrame) -> "Coded":
        if absent := [column.name for column in columns if column.name not in frame]:
            raise ValueError(f"the map was fitted on columns that the frame lacks: {absent[:20]}")
        return cls(columns, [column.cells(frame[column.name]) for column in columns])

    def observed(self) -> Indices:
        """Count each row's usable cells."""
        return sum(
            (~np.isnan(cells) for cells in self.cells), np.zeros(len(self.cells[0]), np.int64)
        )

    def features(self, rows: Indices) -> pd.DataFrame:
        parts = [column.features(cells[rows]) for column, cells in zip(*self, strict=True)]
        names = [name for column in self.columns for name in column.feature_names]
        return pd.DataFrame(np.hstack(parts), columns=names, copy=False)


class Placed(NamedTuple):
    units: Indices  # -1 for a row with no usable cell
    distances: Floats
    worst: Indices  # the column that adds most to the distance


def by_column(columns: list[Column], som: KohonenSOM) -> list[Floats]:
    """Split the prototypes into each column's features."""
    ends = np.cumsum([len(column.feature_names) for column in columns])
    return np.split(som.prototypes_, ends[:-1], axis=1)


def place(coded: Coded, som: KohonenSOM) -> Placed:
    observed = coded.observed()
    usable, units = np.flatnonzero(observed), np.full(len(observed), -1, np.int64)
    step = max(1, BLOCK_CELLS // som.n_features_in_)
    for first in range(0, len(usable), step):
        rows = usable[first : first + step]
        units[rows] = som.predict(coded.features(rows))
    totals, largest, worst = np.zeros(len(units)), np.zeros(len(units)), np.zeros_like(units)
    parts = by_column(coded.columns, som)
    for at, (column, cells, part) in enumerate(zip(*coded, parts, strict=True)):
        squares = np.fmax(column.squares(cells, part, units), 0)
        totals += squares
        worst[squares > largest] = at
        np.maximum(largest, squares, out=largest)
    # Stretched by columns and not by features, or a missing category would count many times.
    stretch = len(coded.columns) / np.where(observed > 0, observed, np.nan)
    return Placed(units, np.sqrt(totals * stretch), worst)
