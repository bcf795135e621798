"""Convert sparse matrices and sample weights to the types that the backends take."""

from typing import Any

import numpy as np

import uncrease_ref as ref
from uncrease._io.cells import frame_like
from uncrease._io.values import as_floats
from uncrease_ref import MAX_COUNT, Cells, Floats, Samples, check_range


def is_sparse(values: Any) -> bool:
    """Return whether this is a SciPy sparse matrix, without importing SciPy."""
    return hasattr(values, "tocsr")


def float_type(rows: Any) -> type[np.floating[Any]]:
    """Return float32 if that holds every value of the rows' types exactly, and else float64."""
    kinds = np.atleast_1d(rows.dtypes) if hasattr(rows, "iloc") else [getattr(rows, "dtype", None)]
    fits = all(isinstance(kind, np.dtype) and np.can_cast(kind, np.float32) for kind in kinds)
    return np.float32 if fits else np.float64


def checked_copy(name: str, matrix: Any) -> Any:
    """Return a validated copy of a sparse matrix.

    SciPy's conversions assume a valid matrix, and its own check modifies the matrix in place.
    """
    if matrix.ndim != 2:
        raise ValueError(f"{name} must have two dimensions, but has shape {matrix.shape}")
    try:
        own = matrix.copy()
        if hasattr(own, "check_format"):
            own.check_format(full_check=True)
    except ValueError as error:
        raise ValueError(f"{name} is a damaged sparse matrix: {error}") from error
    return own


def canonical_copy(name: str, matrix: Any) -> Any:
    """Return a CSR copy with duplicate entries summed in their own dtype, as ``toarray`` does."""
    own = checked_copy(name, matrix).tocsr()
    own.sum_duplicates()
    return own


def as_sparse_rows(matrix: Any) -> ref.Sparse:
    check_range("the columns of X", matrix.shape[1], 0, MAX_COUNT)
    return ref.Sparse(
        indptr=matrix.indptr.astype(np.int64),
        indices=matrix.indices.astype(np.int32),
        values=np.asarray(matrix.data, np.float64),
        cols=int(matrix.shape[1]),
    )


def as_weights(sample_weight: Any, rows: int) -> Floats:
    weights = as_floats("sample_weight", sample_weight)
    if weights.shape not in ((), (rows,)):
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but needs one weight for each of the"
            f" {rows} rows"
        )
    return np.full(rows, weights)


def with_weights(rows: Cells, sample_weight: Any) -> Samples:
    if sample_weight is None:
        return rows
    return ref.Weighted(rows, as_weights(sample_weight, rows.shape[0]))


def in_container_of(X: Any, rows: Cells, values: Floats) -> Any:
    """Wrap new values for `rows`, which came from X, in the same type of container as X."""
    if isinstance(rows, ref.Sparse):
        matrix = type(X.tocsr())((values, rows.indices, rows.indptr), shape=rows.shape)
        return matrix.asformat(X.format)
    return frame_like(X, values)


def columns_of(rows: Cells, columns: list[int]) -> Floats:
    if not isinstance(rows, ref.Sparse):
        return np.asarray(rows[:, columns], np.float64)
    from scipy.sparse import csr_matrix

    matrix = csr_matrix((rows.values, rows.indices, rows.indptr), shape=rows.shape)
    return np.asarray(matrix[:, columns].toarray())
