"""Access to input rows, which may be dense or sparse, with or without weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from uncrease_ref.numeric.arrays import Dense, Floats, Indices, row_blocks


class Sparse(NamedTuple):
    """Compressed sparse rows, each with its columns in ascending order."""

    indptr: Indices
    indices: NDArray[np.int32]
    values: Floats
    cols: int

    @property
    def shape(self) -> tuple[int, int]:
        return max(len(self.indptr) - 1, 0), self.cols


class Weighted(NamedTuple):
    """Rows with one weight each."""

    rows: Dense | Sparse
    weights: Floats

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rows.shape


Cells = Dense | Sparse
Samples = Dense | Sparse | Weighted

NO_CELLS = np.zeros((0, 0))


def without_weights(name: str, X: Samples) -> Cells:
    if isinstance(X, Weighted):
        raise ValueError(f"{name} has weights, which this function does not take")
    return X


def check_structure(name: str, X: Cells) -> None:
    if not isinstance(X, Sparse):
        return
    indptr, indices, values, cols = X
    ends = len(indptr) and indptr[0] == 0 and indptr[-1] == len(indices) == len(values)
    if ends and (np.diff(indptr) >= 0).all() and ((indices >= 0) & (indices < cols)).all():
        rows = np.repeat(np.arange(len(indptr) - 1), np.diff(indptr))
        if (np.diff(rows * cols + indices) > 0).all():
            return
    raise ValueError(
        f"{name} is a damaged sparse matrix: each row must list its columns in ascending order"
    )


def dense_rows(X: Cells, rows: slice | Indices) -> Floats:
    if not isinstance(X, Sparse):
        return np.asarray(X[rows], np.float64)
    starts, ends = X.indptr[:-1][rows], X.indptr[1:][rows]
    block = np.zeros((len(starts), X.cols))
    for row, start, end in zip(block, starts, ends, strict=True):
        row[X.indices[start:end]] = X.values[start:end]
    return block


def dense_blocks(X: Cells) -> Iterator[tuple[int, Floats]]:
    """Yield all rows in order as dense blocks, each with the index of its first row."""
    for rows in row_blocks(*X.shape):
        yield rows.start, dense_rows(X, rows)


def take_cells(X: Cells, rows: Indices) -> Cells:
    """Copy these rows, which stay float32 or sparse if they are."""
    if not isinstance(X, Sparse):
        return X[rows]
    counts = np.diff(X.indptr)[rows]
    indptr = np.concatenate([[0], counts.cumsum()])
    cells = np.arange(indptr[-1]) + np.repeat(X.indptr[rows] - indptr[:-1], counts)
    return Sparse(indptr, X.indices[cells], X.values[cells], X.cols)


def copy_cells(X: Cells) -> Cells:
    if isinstance(X, Sparse):
        return take_cells(X, np.arange(X.shape[0]))
    return np.array(X, np.float32 if X.dtype == np.float32 else np.float64, order="C")
