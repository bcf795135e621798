"""Each row's nearest points among a small set, such as the prototypes, without an index."""

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import DEFAULT
from uncrease_ref.search.brute_force import brute_force
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.rows import Rows


def block_width(encoded: Floats) -> int:
    """Give the memory, in values, that one row of a block needs against these points."""
    return max(len(encoded), encoded.shape[1] // 8)


def nearest_of(encoded: Floats, rows: Rows, k: int, offsets: Floats | float = 0.0) -> Neighbors:
    """Find each row's k nearest encoded points, with `offsets` added to the reduced distances."""

    def rdists_of(block: slice) -> Floats:
        return rows.metric.rdists(rows.read(block), encoded) + offsets

    return brute_force(rdists_of, rows.size, block_width(encoded), k, DEFAULT)
