"""Finds exact duplicate rows, which would otherwise fill each other's neighbour lists."""

from collections.abc import Iterable

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.samples import Cells, dense_blocks


def first_equal_rows(blocks: Iterable[Floats]) -> Indices:
    """Return for each row the first row equal to it. Missing values compare equal."""
    first: dict[tuple[bytes, bytes], int] = {}
    rows = (row for block in blocks for row in np.where(np.isnan(block), np.inf, block))
    cells = ((row.nonzero()[0].tobytes(), row[row != 0].tobytes()) for row in rows)
    return np.array([first.setdefault(own, r) for r, own in enumerate(cells)], np.int64)


def exact_copies(X: Cells) -> Indices:
    return first_equal_rows(block for _, block in dense_blocks(X))


def distinct_rows(originals: Indices) -> Indices:
    return np.flatnonzero(originals == np.arange(len(originals)))


def are_originals(originals: Indices) -> bool:
    """Tell whether each row names a row that names itself."""
    is_row = (originals >= 0) & (originals < len(originals))
    return bool(is_row.all() and (originals[originals] == originals).all())


def nodes_of_rows(originals: Indices) -> Indices:
    """Return the number of each row's original among the distinct rows."""
    return np.searchsorted(distinct_rows(originals), originals).astype(np.int64)
