"""Rows against fixed prototypes."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, row_blocks
from uncrease_ref.numeric.checks import check_not_empty, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.spaces.nearest import Nearest
from uncrease_ref.spaces.neighbors import Neighbors, search
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space


def prototype_rows(name: str, prototypes: Floats, space: Space, cols: int = 0) -> Rows:
    """Check prototypes, which have no gaps."""
    check_not_empty(name, prototypes)
    return Rows(name, prototypes, space._replace(ignore_missing=False), cols)


def frames_for(prototypes: Floats, rows: Rows) -> Floats:
    # Without any -0.0, a step of length 0 changes no bit, so it can be skipped or not.
    return rows.boundary.frames_of(prototypes) + 0.0


def query(prototypes: Floats, X: Samples, space: Space) -> tuple[Floats, Rows]:
    """Check fitted prototypes and new rows, and put them on one scale."""
    own = prototype_rows("prototypes", prototypes, space)
    check_not_empty("X", X)
    rows = Rows("X", X, space, prototypes.shape[1])
    rows.suit(own.largest or rows.largest)
    return frames_for(prototypes, rows), rows


def block_width(frames: Floats) -> int:
    """Give the values per row by which to cut blocks of keys and of samples."""
    return max(len(frames), frames.shape[1] // 8)


def nearest_of(frames: Floats, rows: Rows, k: int, offsets: Floats | float = 0.0) -> Neighbors:
    """Find each row's k nearest frames, with `offsets` added to the keys."""

    def keys_of(block: slice) -> Floats:
        return rows.metric.keys(rows.read(block), frames) + offsets

    return search(keys_of, rows.size, block_width(frames), k, DEFAULT)


def nearest_prototypes(
    prototypes: Floats, X: Samples, k: int, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Nearest:
    """Find the k nearest prototypes of each row."""
    frames, rows = query(prototypes, X, space)
    check_range("k", k, 1, len(frames))
    found = nearest_of(frames, rows, k)
    return Nearest(found.indices, rows.boundary.distances(found.keys))


def prototype_distances(
    prototypes: Floats, X: Samples, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Floats:
    """Give the distance, not squared, from each row to each prototype."""
    frames, rows = query(prototypes, X, space)
    distances = np.zeros((rows.size, len(frames)))
    for block in row_blocks(rows.size, block_width(frames)):
        distances[block] = rows.boundary.distances(rows.metric.keys(rows.read(block), frames))
    return distances


def quantization_error(
    prototypes: Floats, X: Samples, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> float:
    """Give the weighted mean distance to the nearest prototype."""
    frames, rows = query(prototypes, X, space)
    return (
        rows.mean(rows.metric.length(nearest_of(frames, rows, 1).keys[:, 0])) / rows.boundary.scale
    )


def imputed_cells(
    prototypes: Floats, X: Samples, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Floats:
    """Give a value for each NaN of X, row by row, from that row's nearest prototype."""
    frames, rows = query(prototypes, X, space._replace(ignore_missing=True))
    gappy, divided = rows.subset(np.flatnonzero(rows.gaps)), rows.boundary.divided
    cells = [np.zeros(0)]
    for r, point in enumerate(nearest_of(frames, gappy, 1).indices[:, 0].tolist()):
        [row] = gappy.as_given(slice(r, r + 1))
        factor = rows.metric.fill_factor(divided(row), divided(prototypes[point]))
        cells.append(prototypes[point, np.isnan(row)] * factor)
    return unscale(np.concatenate(cells), 1)
