"""Prepares rows for a neighbour graph that shows the data's density, and not how it was stored."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.numeric.samples import Cells, Sparse
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space

# With more columns, neighbours differ in so many that rounding one cannot separate them.
MOST_JITTERED_COLUMNS = 32
# A column with fewer distinct values is more likely a category than a rounded measurement.
LEAST_ROUNDED_VALUES = 5


def jitter(points: Floats, k: int) -> None:
    """Spread each rounded column over its resolution, so that no valley separates its values.

    A column counts as rounded if its values are shared by k rows on average, since a row's k
    neighbours may then all have the same value.
    """
    for c, column in enumerate(points.T):
        values = np.unique(column)
        if LEAST_ROUNDED_VALUES <= len(values) <= len(points) // k:
            column += np.diff(values).min() * (random_uniform(0, c, len(points)) - 0.5)


def graph_rows(rows: Rows, prototypes: Floats, winners: Indices, k: int) -> Rows:
    """Fill missing values from each row's prototype, and undo rounding."""
    cols = rows.source.shape[1]
    if not rows.metric.flat or (cols > MOST_JITTERED_COLUMNS and not rows.has_missing):
        return rows

    def filled(block: slice) -> Floats:
        points = rows.read(block)
        return np.where(np.isnan(points), prototypes[winners[block]], points)

    cells: Cells
    if isinstance(rows.source, Sparse) and cols > MOST_JITTERED_COLUMNS:
        blocks = map(filled, row_blocks(rows.size, cols))
        parts = [((b != 0).sum(1), np.nonzero(b)[1], b[b != 0]) for b in blocks]
        counts, columns, values = map(np.concatenate, zip(*parts, strict=True))
        cells = Sparse(np.r_[0, counts.cumsum()], columns.astype(np.int32), values, cols)
    else:
        cells = filled(slice(None))
        if cols <= MOST_JITTERED_COLUMNS:
            jitter(cells, k)
    return Rows("X", cells, Space(rows.boundary.space.kind))
