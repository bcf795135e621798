"""Finds each row's best-matching unit, and its distance from that unit."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from uncrease._estimators.som import KohonenSOM
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.encoder.features import Coded, by_column, starts_of
from uncrease._tables.schema.frames import Table
from uncrease_ref import Floats, Indices

BLOCK_CELLS = 2**22  # the most feature values to hold at once, since a category has many


class Placed(NamedTuple):
    units: Indices  # -1 for a row with no usable cell
    distances: Floats
    worst: Indices  # the column that adds most to the distance


def squared_offsets(coded: Coded, som: KohonenSOM, units: Indices) -> Iterator[Floats]:
    """Yield for each column the squared distances of its cells from their rows' units."""
    starts, prototypes = starts_of(coded.columns), som.prototypes_

    def of_numbers() -> Iterator[Floats]:
        for places, features in coded.numbers(np.arange(len(units)), soften=False):
            own = prototypes.T[starts[places]].take(units, axis=1)
            with np.errstate(over="ignore"):
                squares = np.square((features - own) / som.scale_[starts[places], None])
            yield from squares

    numbers = of_numbers()
    for column, cells, start in zip(*coded, starts.tolist(), strict=False):
        if not isinstance(column, CategoryColumn):
            yield next(numbers)
            continue
        part, scale = prototypes[:, start : start + len(column.levels)], som.scale_[start]
        own, height = part[units, np.nan_to_num(cells).astype(np.int64)], column.height
        lengths = np.square(part).cumsum(1)[:, -1]  # in order, for the same bits everywhere
        squares = np.maximum(lengths[units] - 2 * own * height + height * height, 0)
        yield np.where(np.isnan(cells), np.nan, squares / (scale * scale))


def find_units(coded: Coded, som: KohonenSOM) -> Indices:
    usable, units = coded.usable(), np.full(len(coded.cells[0]), -1, np.int64)
    step = max(1, BLOCK_CELLS // som.n_features_in_)
    for first in range(0, len(usable), step):
        rows = usable[first : first + step]
        units[rows] = som.predict(coded.compact_features(rows))
    return units


def place(coded: Coded, som: KohonenSOM) -> Placed:
    units = find_units(coded, som)
    totals, largest, observed = np.zeros((3, len(units)))
    worst, whole = np.zeros_like(units), 0.0
    offsets = squared_offsets(coded, som, units)
    for at, (column, cells, own) in enumerate(zip(*coded, offsets, strict=True)):
        squares = np.fmax(own, 0)
        totals += squares
        worst[squares > largest] = at
        np.maximum(largest, squares, out=largest)
        observed += ~np.isnan(cells) * (column.weight * column.weight)
        whole += column.weight * column.weight
    # Rescale for missing values per column. Per feature, a missing category would count many times.
    return Placed(
        units, np.sqrt(totals * (whole / np.where(observed > 0, observed, np.nan))), worst
    )


def place_table(model: Any, table: Table, coded: Coded | None = None) -> tuple[Coded, Placed]:
    """Parse a table's rows, unless `coded` has them, and place them.

    The table keeps the result for the same map's next call.
    """
    key = "placed", model.som_
    if key not in table.parsed:
        coded = coded or model.encoder_.cells(table)
        table.parsed[key] = coded, place(coded, model.som_)
    found: tuple[Coded, Placed] = table.parsed[key]
    return found


def unit_cells(columns: Sequence[Column], som: KohonenSOM) -> dict[str, Floats]:
    """Return each unit's number, or the index of its commonest level, in each column."""
    parts = by_column(columns, som.prototypes_)
    return {column.name: column.decode(part) for column, part in zip(columns, parts, strict=True)}


def random_distance(columns: list[Column]) -> float:
    """Return the root-mean-square distance between two rows that are drawn at random."""
    return float(np.sqrt(2 * np.cumsum([column.weight * column.weight for column in columns])[-1]))
