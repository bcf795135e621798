"""A column whose cells are lists of numbers, such as embeddings, as a matrix with a row each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from uncrease._io.containers import as_arrow_table
from uncrease_ref import Indices, Mask


class Lists(NamedTuple):
    """The cells of a list column. A null and an empty list have the length 0."""

    cells: NDArray[Any]  # those that are not empty
    lengths: Indices

    @property
    def width(self) -> int:
        """The commonest length of the lists that are not empty."""
        return int(np.bincount(self.lengths[self.lengths > 0], minlength=1).argmax())

    def odd_rows(self, width: int) -> Indices:
        """List the rows whose lists are neither empty nor of this length."""
        return np.flatnonzero((self.lengths != width) & (self.lengths > 0))

    def matrix(self, width: int) -> NDArray[Any]:
        """Stack lists of this length, with NaN for the empty ones. Float32 stays float32."""
        rows = np.array(list(self.cells)).reshape(-1, width)
        rows = rows.astype(
            np.result_type(np.float32, float if rows.dtype == object else rows.dtype), copy=False
        )
        if len(rows) == len(self.lengths):
            return rows
        padded = np.full((len(self.lengths), width), np.nan, rows.dtype)
        padded[self.lengths > 0] = rows
        return padded


def is_list_of_numbers(cell: Any) -> bool:
    if isinstance(cell, np.ndarray) and cell.dtype != object:
        return cell.ndim == 1 and cell.dtype.kind in "iuf"
    if not isinstance(cell, list | tuple | np.ndarray):
        return False
    kinds = set(map(type, cell)) - {type(None)}
    return all(
        issubclass(k, int | float | np.integer | np.floating) and k is not bool for k in kinds
    )


def lists_among(cells: NDArray[Any], known: Mask) -> Lists | None:
    """Take the cells that are `known` not to be null. Return None unless all list numbers."""
    if not all(map(is_list_of_numbers, cells)):
        return None
    lengths = np.zeros(len(known), np.int64)
    lengths[known] = list(map(len, cells))
    return Lists(cells if lengths[known].all() else cells[lengths[known] > 0], lengths)


def lists_of(column: Any) -> Lists | None:
    """Return a narwhals column's lists, or None unless each cell is a list of numbers or a null."""
    if column.dtype.base_type().__name__ not in ("List", "Array", "Object", "Unknown"):
        return None
    known = ~column.is_null().to_numpy()
    return lists_among((column if known.all() else column.drop_nulls()).to_numpy(), known)


def lists_in(name: str, values: Any) -> Lists | None:
    """Return the lists of a column, of a frame of that column alone, or of an array of objects."""
    if hasattr(values, "_from_sequence"):  # the array behind a pandas column
        values = np.asarray(values, object)
    if isinstance(values, np.ndarray | Sequence):
        if not isinstance(values, np.ndarray) or values.dtype != object or values.ndim != 1:
            return None
        known = np.array([cell is not None for cell in values], np.bool_)
        return lists_among(values[known], known)
    if hasattr(values, "iloc") and all(t.kind != "O" for t in np.atleast_1d(values.dtypes)):
        return None  # narwhals would refuse a pandas frame with a repeated name
    import narwhals.stable.v2 as nw  # which is slow to import, and not needed for arrays

    own = nw.from_native(as_arrow_table(values), allow_series=True, pass_through=True)
    if not isinstance(own, nw.DataFrame):
        return lists_of(own) if isinstance(own, nw.Series) else None
    for at, (title, dtype) in enumerate(own.schema.items()):
        if not dtype.is_numeric() and (lists := lists_of(own[:, at])) and lists.width:
            if own.shape[1] == 1:
                return lists
            raise ValueError(
                f"{name} has the vector column {title!r} beside other columns; pass"
                f" {name}[{title!r}] to learn from the vectors"
            )
    return None


def vectors_as_rows(name: str, values: Any) -> Any:
    """Return the matrix that a list column holds, and any other values as they are."""
    if not (lists := lists_in(name, values)) or not (width := lists.width):
        return values
    if len(odd := lists.odd_rows(width)):
        raise ValueError(
            f"row {odd[0]} of {name} has {lists.lengths[odd[0]]} numbers, but most have {width}"
        )
    return lists.matrix(width)
