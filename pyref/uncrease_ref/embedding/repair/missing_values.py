"""Nearest-neighbour imputation of missing values.

A row with a missing value is near every layer of a fold that differs only in that column. Once it
is imputed from one neighbour, it is on that neighbour's layer alone.
"""

import numpy as np

from uncrease_ref.embedding.repair.constants import DONORS
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.samples import Cells, Sparse, dense_rows
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.search.nearest_points import make_index
from uncrease_ref.spaces.columns import encoded_means
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space


def observed_means(X: Cells) -> Floats:
    rows = Rows("X", X, Space(ignore_missing=True), X.shape[1])
    return rows.boundary.decode(encoded_means(rows))


def fill_missing(rows: Floats, means: Floats) -> Floats:
    """Fill missing values in (m, k, p) rows from the first of the k that has one, or the mean."""
    first = np.take_along_axis(rows, np.isnan(rows).argmin(1)[:, None], 1)
    return np.where(np.isnan(rows), np.where(np.isnan(first), means, first), rows)


def filled(X: Cells, space: Space, execution: Execution) -> Cells:
    """Return the stored cells of X with missing values imputed.

    The donors are the most complete quarter of the rows, since the others are near too many rows.
    """
    rows, means = Rows("X", X, space), observed_means(X)
    donors = np.flatnonzero(rows.missing <= np.sort(rows.missing)[rows.size // 4])
    index, divided = make_index("X", X, space).subset(donors), rows.boundary.divided
    nearest = donors[index.nearest_to("X", X, min(DONORS, len(donors)), execution).indices]
    cells = [np.zeros(0)]
    for r in np.flatnonzero(rows.missing).tolist():
        [row], donor = (
            dense_rows(X, slice(r, r + 1)),
            fill_missing(dense_rows(X, nearest[r])[None], means)[0, 0],
        )
        cells.append(donor[np.isnan(row)] * rows.metric.fill_factor(divided(row), divided(donor)))
    values = np.array(X.values if isinstance(X, Sparse) else X, np.float64)
    values[np.isnan(values)] = unscale(np.concatenate(cells), 1)
    return X._replace(values=values) if isinstance(X, Sparse) else values
