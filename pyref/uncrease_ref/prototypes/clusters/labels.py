"""A label for each prototype, from the labels of its rows."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import MAX_COUNT, check_indices, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.prototypes.engine.assignment import prototype_rows
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.space import EUCLIDEAN, Space


def label_prototypes(
    prototypes: Floats,
    winners: Indices,
    labels: Indices,
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> Indices:
    """Give the commonest label of each prototype's rows, with ties to the lowest.

    A prototype without rows takes the label of the nearest that has some.
    """
    own = prototype_rows("prototypes", prototypes, space)
    check_range("len(winners)", len(winners), 1)
    check_range("len(labels)", len(labels), len(winners), len(winners))
    check_indices("winners", winners, own.size)
    check_indices("labels", labels, MAX_COUNT)
    codes, counts = np.unique(winners * MAX_COUNT + labels, return_counts=True)
    codes = codes[np.argsort(-counts, kind="stable")]
    used, firsts = np.unique(codes // MAX_COUNT, return_index=True)
    result = np.full(own.size, -1, np.int64)
    result[used] = codes[firsts] % MAX_COUNT
    empty = np.flatnonzero(result < 0)
    result[empty] = result[used[nearest_of(own.read(used), own.subset(empty), 1).indices[:, 0]]]
    return result
