"""How many clusters a table has.

A density needs more rows than a small table has for each mix of its categories. Along the line
between two groups, far fewer rows show a gap. So the valleys' clusters are divided further, as long
as all the parts stand apart along such lines.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

import uncrease_ref as ref
from uncrease._estimators.som import KohonenSOM
from uncrease._io.samples import is_sparse
from uncrease._tables.columns import CategoryColumn, Column
from uncrease_ref import Floats, Indices

MOST_CLUSTERS = 10  # The search stops here, at about as many as a reader can tell apart.
# In a long table each mix of categories is a cluster of its own, and there may be hundreds.
MOST_MIXES = 20
MOST_ROWS = 4000
LEAST_ROWS = 10  # in a cluster
# The gap between two parts, without a twentieth of each, in their standard deviations. Between the
# halves of a uniform spread it is 0.35, and between Gaussians five deviations apart 1.7.
GAP = 1.2


def mean(values: Floats) -> Floats:
    """Sum sequentially, so that the result is identical on every platform."""
    result: Floats = values.cumsum(0)[-1] / len(values)
    return result


def stand_apart(a: Floats, b: Floats) -> bool:
    """Return whether two groups are separated along the line between them.

    The test uses held-out rows, since in many dimensions any two groups look separable on the rows
    that chose the line.
    """
    line = mean(a[::2]) - mean(b[::2])
    first, second = (np.sort(mean((rows[1::2] * line).T)) for rows in (a, b))
    spreads = [np.sqrt(mean(np.square(part - mean(part)))) for part in (first, second)]
    gap = first[len(first) // 20] - second[-1 - len(second) // 20]
    return bool(gap > GAP * (spreads[0] + spreads[1]) / 2)


def unrounded(rows: Floats, columns: Sequence[Column]) -> Floats:
    """Jitter each number by its column's resolution, so that rounding does not separate groups."""
    numeric = [
        not isinstance(column, CategoryColumn) for column in columns for _ in column.feature_names
    ]
    for at in np.flatnonzero(numeric).tolist():
        steps = np.diff(np.unique(rows[:, at]))
        rows[:, at] += (steps.min() if len(steps) else 0) * ref.random_uniform(0, at, len(rows))
    return rows


def find_clusters(som: KohonenSOM, features: Any, columns: Sequence[Column]) -> Indices:
    """`features` are dense or sparse rows without missing values."""
    found = som.cluster_prototypes(features)
    some = features[:: -(-features.shape[0] // MOST_ROWS)]
    if found.max() >= MOST_MIXES and any(isinstance(column, CategoryColumn) for column in columns):
        return som.cluster_prototypes(features, MOST_MIXES)
    units = som.predict(some)
    rows = unrounded(some.toarray() if is_sparse(some) else some.copy(), columns)
    for count in range(min(MOST_CLUSTERS, len(found)), found.max() + 1, -1):
        finer = som.cluster_prototypes(some, count)
        parts = [rows[finer[units] == cluster] for cluster in range(count)]
        if min(map(len, parts)) >= LEAST_ROWS and all(
            stand_apart(*p) for p in combinations(parts, 2)
        ):
            return finer
    return found
