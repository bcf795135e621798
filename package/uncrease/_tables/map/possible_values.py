"""Keeps an estimate to the values that its column can have.

The mean of 0 and 1990 is no year, and 2.4 is no count. So a fit records whether a column's numbers
are whole, and whether they lie in two groups with a wide gap between them.
"""

import numpy as np

from uncrease._tables.encoder.columns import NumberColumn
from uncrease._tables.map.residuals import Residuals
from uncrease_ref import Floats, Indices

LEAST_GROUP = 2  # A single row beyond a gap is an outlier, and not a group.


def describe_values(columns: list[Floats]) -> tuple[Floats, Floats, Indices, Floats]:
    """Return each column's least and greatest value, whether all are whole, and its gap.

    A gap spans over half of the range. It is given as its two ends, followed by the medians of the
    values below and above it, or as NaN if there is none.
    """
    parts, step = [], 1 + 2**20 // len(columns[0])  # many short columns are sorted at once
    for first in range(0, len(columns), step):
        values = np.sort(columns[first : first + step], axis=1)  # with NaN last
        each, counts = np.arange(len(values)), np.count_nonzero(~np.isnan(values), axis=1)
        lowest, highest = values[:, 0], values[each, counts - 1]
        halves = np.nan_to_num(np.diff(values / 2, axis=1))  # whole spacings could overflow
        below = halves.argmax(1) + 1
        places = below - 1, below, (below - 1) // 2, (below + counts) // 2
        gaps = np.column_stack([values[each, own] for own in places])
        is_wide = halves.max(1) > highest / 4 - lowest / 4
        gaps[~is_wide | (np.minimum(below, counts - below) < LEAST_GROUP)] = np.nan
        is_whole = ~(np.floor(values) < values).any(1)
        parts.append((lowest, highest, is_whole, gaps))
    lowest, highest, is_whole, gaps = map(np.concatenate, zip(*parts, strict=True))
    return lowest, highest, is_whole.astype(np.int64), gaps


def nearest_possible(model: Residuals, at: int, column: NumberColumn, values: Floats) -> Floats:
    """Move estimates for the column `at` into its range, out of its gap, and to whole numbers."""
    values = values.clip(model.lowest[at], model.highest[at])
    if model.gaps is None or model.is_whole is None:
        return values
    if not np.isnan(gap := model.gaps[at]).any():
        # The estimate is a mean of features, so the likelier side is the nearer one as a feature.
        is_upper = column.scaling.encode(values) > column.scaling.encode(gap[2:]).mean()
        values = np.where((gap[0] < values) & (values < gap[1]), gap[2 + is_upper], values)
    return np.rint(values) + 0.0 if model.is_whole[at] else values
