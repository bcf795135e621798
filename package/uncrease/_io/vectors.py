"""A column whose cells are lists of numbers, such as embeddings, as a matrix with a row each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from uncrease._io.containers import as_arrow_table
from uncrease_ref import Indices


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


def lists_of(column: Any) -> Lists | None:
    """Return a narwhals column's lists, or None unless each cell is a list of numbers or a null."""
    import narwhals.stable.v2 as nw

    if column.dtype not in (nw.List, nw.Array, nw.Object):
        return None
    known = ~column.is_null().to_numpy()
    cells = (column if known.all() else column.drop_nulls()).to_numpy()
    if not all(map(is_list_of_numbers, cells)):
        return None
    lengths = np.zeros(len(column), np.int64)
    lengths[known] = list(map(len, cells))
    return Lists(cells if lengths[known].all() else cells[lengths[known] > 0], lengths)


def vectors_as_rows(name: str, values: Any) -> Any:
    """Return the matrix in a list column, or in a frame of that column alone, or else `values`."""
    if isinstance(values, np.ndarray | Sequence):
        return values
    import narwhals.stable.v2 as nw  # which is slow to import, and not needed for arrays

    if hasattr(values, "iloc") and all(t.kind != "O" for t in np.atleast_1d(values.dtypes)):
        return values  # narwhals would refuse a pandas frame with a repeated name
    own = nw.from_native(as_arrow_table(values), allow_series=True, pass_through=True)
    if not isinstance(own, nw.Series | nw.DataFrame):
        return values
    frame = own.to_frame() if isinstance(own, nw.Series) else own
    for at, dtype in enumerate(frame.schema.values()):
        if (
            dtype.is_numeric()
            or not (lists := lists_of(frame[:, at]))
            or not (width := lists.width)
        ):
            continue
        if frame.shape[1] > 1:
            title = frame.columns[at]
            raise ValueError(
                f"{name} has the vector column {title!r} beside other columns; pass"
                f" {name}[{title!r}] to learn from the vectors"
            )
        for row in lists.odd_rows(width)[:1]:
            raise ValueError(
                f"row {row} of {name} has {lists.lengths[row]} numbers, but most have {width}"
            )
        return lists.matrix(width)
    return values
