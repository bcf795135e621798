"""Queries of rows against fixed prototypes: nearest prototypes, distances and imputation."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, row_blocks
from uncrease_ref.numeric.checks import check_not_empty, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.search.nearest import block_width, nearest_of
from uncrease_ref.search.nearest_points import Nearest
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space


def prototype_rows(name: str, prototypes: Floats, space: Space, cols: int = 0) -> Rows:
    """Validate prototypes, which must have no missing values."""
    check_not_empty(name, prototypes)
    return Rows(name, prototypes, space._replace(ignore_missing=False), cols)


def encode_prototypes(prototypes: Floats, rows: Rows) -> Floats:
    # Adding 0.0 turns -0.0 into 0.0. A zero-length step then changes no bit, and may be skipped.
    return rows.boundary.encode(prototypes) + 0.0


def query(prototypes: Floats, X: Samples, space: Space) -> tuple[Floats, Rows]:
    """Validate fitted prototypes and new rows, and bring them to a common scale."""
    own = prototype_rows("prototypes", prototypes, space)
    check_not_empty("X", X)
    rows = Rows("X", X, space, prototypes.shape[1])
    rows.choose_scale(own.largest or rows.largest)
    return encode_prototypes(prototypes, rows), rows


def nearest_prototypes(
    prototypes: Floats, X: Samples, k: int, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Nearest:
    """Find the k nearest prototypes of each row."""
    encoded, rows = query(prototypes, X, space)
    check_range("k", k, 1, len(encoded))
    found = nearest_of(encoded, rows, k)
    return Nearest(found.indices, rows.boundary.distances(found.rdists))


def prototype_distances(
    prototypes: Floats, X: Samples, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Floats:
    """Return the distance, not squared, from each row to each prototype."""
    encoded, rows = query(prototypes, X, space)
    distances = np.zeros((rows.size, len(encoded)))
    for block in row_blocks(rows.size, block_width(encoded)):
        distances[block] = rows.boundary.distances(rows.metric.rdists(rows.read(block), encoded))
    return distances


def quantization_error(
    prototypes: Floats, X: Samples, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> float:
    """Return the weighted mean distance to the nearest prototype."""
    encoded, rows = query(prototypes, X, space)
    return (
        rows.mean(rows.metric.length(nearest_of(encoded, rows, 1).rdists[:, 0]))
        / rows.boundary.scale
    )


def imputed_cells(
    prototypes: Floats, X: Samples, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Floats:
    """Impute each NaN of X from its row's nearest prototype. The values are in row-major order."""
    encoded, rows = query(prototypes, X, space._replace(ignore_missing=True))
    incomplete, divided = rows.subset(np.flatnonzero(rows.missing)), rows.boundary.divided
    cells = [np.zeros(0)]
    for r, point in enumerate(nearest_of(encoded, incomplete, 1).indices[:, 0].tolist()):
        [row] = incomplete.as_given(slice(r, r + 1))
        factor = rows.metric.fill_factor(divided(row), divided(prototypes[point]))
        cells.append(prototypes[point, np.isnan(row)] * factor)
    return unscale(np.concatenate(cells), 1)
