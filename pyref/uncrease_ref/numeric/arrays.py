"""Array types, and the row blocks that keep temporaries small."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Dense = NDArray[np.floating[Any]]  # float64 or float32


def row_blocks(rows: int, values_per_row: int) -> Iterator[slice]:
    """Split the rows into blocks whose temporaries fit in cache. No result depends on the split."""
    step = max(1, 65536 // max(1, values_per_row))
    for first in range(0, rows, step):
        yield slice(first, min(first + step, rows))


def median(values: NDArray[Any]) -> float:
    """Return the median. Of an even count, it is the higher of the two middle values."""
    return float(np.sort(values)[len(values) // 2])
