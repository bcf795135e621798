"""The totals of a column in groups of rows, which can be added up to those of larger groups."""

import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease_ref import Floats, Indices

COUNT, CELLS, FEATURES, SQUARES = range(4)  # the parts of a number's tally


def tally(column: Column, cells: Floats, groups: Indices, count: int) -> Floats:
    """Total the cells of each group. Rows in the group -1 and missing values are left out.

    A category gives the count of each level. A number gives its count, its sum, and the sums of its
    features and of their squares. So the tallies of groups can be added.
    """
    known = ~np.isnan(cells) & (groups >= 0)
    cells, groups = cells[known], groups[known]
    if isinstance(column, CategoryColumn):
        width = len(column.levels)
        counts = np.bincount(groups * width + cells.astype(np.int64), minlength=count * width)
        return counts.reshape(count, width).astype(np.float64)
    features = column.scaling.encode(cells)
    terms = np.ones(len(cells)), cells, features, features * features
    return np.column_stack([np.bincount(groups, own, count) for own in terms]).astype(np.float64)


def regrouped(tallies: Floats, groups: Indices) -> Floats:
    width = tallies.shape[1]
    places = (groups[:, None] * width + np.arange(width)).ravel()
    count = int(groups.max()) + 1
    return np.bincount(places, tallies.ravel(), count * width).reshape(count, width).astype(float)


def counts_of(column: Column, tallies: Floats) -> Floats:
    return tallies.sum(1) if isinstance(column, CategoryColumn) else tallies[:, COUNT]


def averages(column: Column, tallies: Floats, least: int = 1) -> Floats:
    """Divide the tallies by their counts. A group with fewer than `least` cells gets NaN."""
    counts = counts_of(column, tallies)[:, None]
    return tallies / np.where(counts >= least, counts, np.nan)
