"""Divides the rows by one column: into its levels, or into ranges of its numbers."""

import math
from typing import NamedTuple

import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.map.formatting import shown, written
from uncrease_ref import Floats, Indices

SAMPLE = 20_000  # cells, from which the limits of the ranges are taken
MISSING = "(missing)"


class Grouping(NamedTuple):
    name: str
    labels: list[str]
    codes: Indices  # each row's place among the labels


def round_limits(column: Column, known: Floats, count: int) -> Floats:
    """Give round numbers that divide the cells into about `count` equal parts."""
    values = np.sort(known[:: 1 + len(known) // SAMPLE])
    limits = values[(len(values) - 1) * np.arange(1, count) // count]
    limits = np.minimum(limits, values[max(np.searchsorted(values, values[-1]) - 1, 0)])
    if spread := values[-1 - len(values) // 10] / 2 - values[len(values) // 10] / 2:
        digits = math.ceil(math.log10(2 * count) - math.log10(spread))
        if getattr(column, "form", "") == "date" and spread > 10 * 86_400:
            limits = np.floor(limits / 86_400) * 86_400
        else:
            limits = np.array([round(limit, digits) for limit in limits.tolist()])
    return np.unique(limits)


def ranges_of(column: Column, known: Floats, count: int) -> tuple[list[str], Indices]:
    limits = round_limits(column, known, count)
    codes = np.searchsorted(limits, known)
    texts = [shown(column, limit, "{:,.12g}".format) for limit in limits]
    is_wide = np.bincount(codes, known != np.r_[limits, np.nan][codes], len(limits) + 1) > 0
    labels = [
        text if not is_wide[at] else f"over {texts[at - 1]}, " * bool(at) + f"up to {text}"
        for at, text in enumerate(texts)
    ]
    return [*labels, f"over {texts[-1]}"], codes


def grouping_of(column: Column, cells: Floats, count: int) -> Grouping:
    """A number gets at most `count` ranges. The rows that lack the column are the last group."""
    known = ~np.isnan(cells)
    if isinstance(column, CategoryColumn):
        labels = [written(column, at) for at in range(len(column.levels))]
        own = cells[known].astype(np.int64)
    else:
        labels, own = ranges_of(column, cells[known], count)
    codes = np.full(len(cells), len(labels))
    codes[known] = own
    return Grouping(column.name, [*labels, MISSING], codes)


def explained_share(tallies: Floats, squares: float) -> float:
    """Give the adjusted R² of groups, from each one's count of rows followed by its sums.

    `squares` is the sum of all squared values. With a sum for each class, this is Goodman and
    Kruskal's tau.
    """
    sizes, sums = tallies[tallies[:, 0] > 0, 0], tallies[tallies[:, 0] > 0, 1:]
    rows = sizes.sum()
    total = squares - np.square(sums.sum(0)).sum() / max(rows, 1)
    if rows <= len(sizes) or total <= 1e-12 * squares:
        return 0.0
    within = squares - (np.square(sums).sum(1) / sizes).sum()
    return float(np.clip(1 - within / total * (rows - 1) / (rows - len(sizes)), 0, 1))


def class_tallies(groups: Indices, count: int, classes: Indices, width: int) -> Floats:
    """Give each group's count of rows, followed by that of each class."""
    counts = np.bincount(groups * width + classes, minlength=count * width).reshape(count, width)
    return np.column_stack([counts.sum(1), counts]).astype(np.float64)
