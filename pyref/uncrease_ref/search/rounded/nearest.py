"""Each row's nearest point by the distances between rounded rows, for the early epochs of a fit."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import DEFAULT
from uncrease_ref.search.brute_force import brute_force
from uncrease_ref.search.nearest import block_width
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.search.rounded.rounding import round_rows
from uncrease_ref.spaces.rows import Rows


def nearest_rounded(points: Floats, rows: Rows, k: int, origin: Floats, scale: float) -> Neighbors:
    """Find each row's nearest point, or its two nearest."""
    rounded = round_rows(points - origin, scale)

    def rdists_of(block: slice) -> Floats:
        return round_rows(rows.read(block) - origin, scale).rdists(rounded).astype(np.float64)

    indices, rdists = brute_force(rdists_of, rows.size, block_width(points) // 4, k, DEFAULT)
    return Neighbors(indices, np.maximum(rdists, 0) * (1 / (scale * scale)))
