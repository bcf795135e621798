"""Rows against fixed prototypes."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Samples, row_blocks
from uncrease_ref.numeric.checks import check_columns, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import ScaledRows, check_reach, safe_scale, unscale
from uncrease_ref.numeric.sums import blocked_mean
from uncrease_ref.prototypes.training import check_samples
from uncrease_ref.spaces.movable_points import make_movable
from uncrease_ref.spaces.nearest import Nearest
from uncrease_ref.spaces.neighbors import Neighbors, search
from uncrease_ref.spaces.space import EUCLIDEAN, Space


def query(fitted: Floats, X: Samples, space: Space) -> tuple[Floats, ScaledRows]:
    """Check fitted prototypes and new rows, and put them on one scale."""
    own = check_samples("prototypes", fitted, space)
    largest = check_samples("X", X, space)
    check_columns("X", X, fitted.shape[1])
    scale = safe_scale(own or largest)
    check_reach("X", largest, scale)
    return fitted * scale, ScaledRows(X, scale)


def nearest_of(
    points: Floats, rows: ScaledRows, k: int, space: Space, offsets: Floats | float = 0.0
) -> Neighbors:
    """Find each row's k nearest points, with `offsets` added to the squared distances."""
    movable = make_movable(points, space)

    def keys_of(block: slice) -> Floats:
        return movable.squared_distances(movable.prepare(rows.read(block))) + offsets

    return search(keys_of, rows.rows, len(points), k, DEFAULT)


def winners(points: Floats, offsets: Floats | float, rows: ScaledRows) -> Neighbors:
    return nearest_of(points, rows, 1, EUCLIDEAN, offsets)


def nearest_prototypes(
    prototypes: Floats, X: Samples, k: int, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Nearest:
    """Find the k nearest prototypes of each row, in flat space or on a manifold."""
    points, rows = query(prototypes, X, space)
    check_range("k", k, 1, len(points))
    found = nearest_of(points, rows, k, space)
    return Nearest(found.indices, unscale(np.sqrt(found.keys), rows.scale))


def prototype_distances(
    prototypes: Floats, X: Samples, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Floats:
    """Give the distance, not squared, from each row to each prototype."""
    points, rows = query(prototypes, X, space)
    movable = make_movable(points, space)
    distances = np.zeros((len(X), len(points)))
    for block in row_blocks(*distances.shape):
        squares = movable.squared_distances(movable.prepare(rows.read(block)))
        distances[block] = unscale(np.sqrt(squares), rows.scale)
    return distances


def quantization_error(
    prototypes: Floats, X: Samples, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> float:
    """Give the mean distance to the nearest prototype."""
    points, rows = query(prototypes, X, space)
    return blocked_mean(np.sqrt(nearest_of(points, rows, 1, space).keys[:, 0])) / rows.scale
