"""Finds each row's best-matching unit, and its distance from that unit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from uncrease._estimators.som import KohonenSOM
from uncrease._tables.coded import Coded, by_column
from uncrease._tables.columns import CategoryColumn, Column
from uncrease_ref import Floats, Indices

BLOCK_CELLS = 2**22  # the most feature values to hold at once, since a category has many


class Placed(NamedTuple):
    units: Indices  # -1 for a row with no usable cell
    distances: Floats
    worst: Indices  # the column that adds most to the distance


def squared_offsets(
    column: Column, cells: Floats, prototypes: Floats, scale: float, units: Indices
) -> Floats:
    """Return each cell's squared distance from its unit, whose features are in `prototypes`."""
    if not isinstance(column, CategoryColumn):
        with np.errstate(over="ignore"):
            return np.asarray(
                np.square((column.scaling.measure(cells) - prototypes[units, 0]) / scale)
            )
    own, height = prototypes[units, np.nan_to_num(cells).astype(np.int64)], column.height
    lengths = np.square(prototypes).cumsum(1)[:, -1]  # in order, for the same bits everywhere
    squares = np.maximum(lengths[units] - 2 * own * height + height * height, 0) / (scale * scale)
    return np.where(np.isnan(cells), np.nan, squares)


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
    parts = (by_column(coded.columns, own) for own in (som.prototypes_, som.scale_[None]))
    for at, (column, cells, prototypes, scales) in enumerate(zip(*coded, *parts, strict=True)):
        squares = np.fmax(squared_offsets(column, cells, prototypes, scales[0, 0], units), 0)
        totals += squares
        worst[squares > largest] = at
        np.maximum(largest, squares, out=largest)
        observed += ~np.isnan(cells) * (column.weight * column.weight)
        whole += column.weight * column.weight
    # Rescale for missing values per column. Per feature, a missing category would count many times.
    return Placed(
        units, np.sqrt(totals * (whole / np.where(observed > 0, observed, np.nan))), worst
    )


def unit_cells(columns: Sequence[Column], som: KohonenSOM) -> dict[str, Floats]:
    """Return each unit's number, or the index of its commonest level, in each column."""
    parts = by_column(columns, som.prototypes_)
    return {column.name: column.decode(part) for column, part in zip(columns, parts, strict=True)}


def random_distance(columns: list[Column]) -> float:
    """Return the root-mean-square distance between two rows that are drawn at random."""
    return float(np.sqrt(2 * np.cumsum([column.weight * column.weight for column in columns])[-1]))
