"""Fitted columns, which convert their cells to features and back."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from uncrease._tables.encoder.scaling import Scaling
from uncrease._tables.schema import numbers, times
from uncrease._tables.schema.cells import Value, as_word
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.kinds import Form
from uncrease._tables.schema.levels import match_levels
from uncrease._tables.schema.units import Notation
from uncrease._tables.schema.vectors import read_vectors
from uncrease_ref import Floats


class NumberColumn(NamedTuple):
    """A numeric column, which has one feature. Its cells are in the table's own units."""

    name: str
    scaling: Scaling
    weight: float = 1.0
    form: Form = "plain"
    notation: Notation = Notation()
    sentinels: tuple[float, ...] = ()
    order: tuple[Value, ...] = ()
    # One of the numbers of a vector column has that column's name, its own place, and the length.
    vector: tuple[str, int, int] | None = None

    @property
    def source(self) -> str:
        """The name of the table's column that holds the cells."""
        return self.vector[0] if self.vector else self.name

    @property
    def feature_names(self) -> list[str]:
        return [self.name]

    def cells(self, table: Table, declared: Declared) -> Floats:
        own = table.columns[self.source]
        if self.vector:
            _, place, length = self.vector
            return read_vectors(table, own, length)[:, place].astype(np.float64)
        if self.form == "ordered":
            places = match_levels(own, self.order, declared)
            return np.where(places < 0, np.nan, places)
        if self.form != "plain":
            return times.read_seconds(table, own, declared.missing_words)
        return numbers.without(
            numbers.read_numbers(table, own, declared, self.notation)[0], self.sentinels
        )

    def decode(self, features: Floats) -> Floats:
        return self.scaling.decode(features[:, 0])

    def nearest_ranks(self, cells: Floats) -> Floats:
        return np.floor(cells + 0.5).clip(0, len(self.order) - 1)

    def values(self, cells: Floats) -> NDArray[Any]:
        """Convert parsed cells back to numbers, dates, durations or ordered levels."""
        if self.form == "ordered":
            return levels_at(self.order, self.nearest_ranks(cells))
        if self.form == "plain":
            return cells
        spans = np.rint(cells * 1e6).astype("timedelta64[us]")
        return spans + np.datetime64(0, "us") if self.form == "date" else spans


class CategoryColumn(NamedTuple):
    """A one-hot encoded column, whose features are 0 or `height`. Its cells are level indices."""

    name: str
    levels: tuple[Value, ...]
    height: float
    weight: float = 1.0
    sentinels: tuple[float, ...] = ()

    @property
    def source(self) -> str:
        return self.name

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name} = {as_word(level) or '(blank)'}" for level in self.levels]

    def cells(self, table: Table, declared: Declared) -> Floats:
        places = match_levels(table.columns[self.name], self.levels, declared, self.sentinels)
        return np.where(places < 0, np.nan, places)

    def decode(self, features: Floats) -> Floats:
        return np.where(np.isnan(features).any(1), np.nan, features.argmax(1))

    def values(self, cells: Floats) -> NDArray[Any]:
        return levels_at(self.levels, cells)


Column = NumberColumn | CategoryColumn


def levels_at(levels: tuple[Value, ...], places: Floats) -> NDArray[np.object_]:
    return np.array([*levels, None], object)[np.nan_to_num(places, nan=-1).astype(np.int64)]
