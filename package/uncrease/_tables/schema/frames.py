"""A common interface to pandas, polars and Arrow tables, built on narwhals."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from uncrease._io.cells import is_missing, labels_as_objects
from uncrease._io.containers import as_arrow_table, refuse_anndata
from uncrease._tables.schema.cells import Cells
from uncrease_ref import Indices

Library = Literal["pandas", "polars", "pyarrow"]


class Table:
    """The columns of a frame, and how a message refers to its rows and to the options."""

    # Whether 1.234 may have a thousands separator although no other column has a decimal comma.
    points_are_ambiguous = False
    # Options for this table alone, which apply in addition to those of a fitted model.
    na_values: tuple[str, ...] = ()
    decimal: str | None = None
    how_to_change_decimal_mark = "The fit chose that mark, so convert the column to numbers first"

    def __init__(self, frame: nw.DataFrame[Any], ids: Iterable[str] = ()) -> None:
        """`ids` are the columns that the source itself declares as the names of its rows."""
        self.frame, self.ids = frame, frozenset(ids)
        series: Iterable[Any] = frame.iter_columns()
        self.columns = {str(own.name): Cells(str(own.name), own) for own in series}
        self.parsed: dict[Any, Any] = {}  # a cache of what was computed from the cells

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def library(self) -> Library:
        """The library whose DataFrames an encoder returns after a fit on this table."""
        own = self.frame.implementation
        return "polars" if own.is_polars() else "pyarrow" if own.is_pyarrow() else "pandas"

    def names_of_rows(self, rows: Indices) -> tuple[str, list[Any]]:
        """Return the name of the index, and its values in these rows."""
        if (index := nw.maybe_get_index(self.frame)) is None:
            return "index", rows.tolist()
        return str(index.name or "index"), list(index[rows])

    def place(self, row: int, name: str | None = None) -> str:
        """Describe a row, or its cell in the named column, for an error message."""
        column = "" if name is None else f", column {name!r}"
        return f"the row with index {self.names_of_rows(np.array([row]))[1][0]}{column}"

    def option(self, parameter: str, value: Any) -> str:
        """Spell a parameter of TableEncoder as the user would pass it."""
        return f"{parameter}={value!r}"

    def option_name(self, parameter: str) -> str:
        return f"{parameter}="

    def how_to_learn_from(self, name: str) -> str:
        """Say how to learn from a column that was left out."""
        return f"to learn from one, name it in columns=, or pass weights={{{name!r}: 1}}"

    def is_one_name(self, value: Any) -> bool:
        """Tell one column's name, which may be a number or a tuple, from a sequence of values."""
        return np.isscalar(value) or (isinstance(value, tuple) and str(value) in self.columns)

    def named(self, parameter: str, names: Any) -> list[str]:
        """Return the columns that a parameter names, and raise if one is not in the table."""
        listed = [str(names)] if self.is_one_name(names) else as_names(names)
        if absent := [name for name in listed if name not in self.columns]:
            raise ValueError(
                f"{parameter} names {absent[:20]}, but the frame has {list(self.columns)[:20]}"
            )
        return listed

    def with_only(self, columns: Mapping[str, NDArray[Any]]) -> Any:
        """Return these columns as a frame of the same library, with the same index."""
        if nw.maybe_get_index(self.frame) is None:
            return new_frame(columns, self.frame.implementation)
        new = (new_series(*column, self.frame.implementation) for column in columns.items())
        return self.frame[:, :1].with_columns(*new).select(*columns).to_native()


def as_names(names: Any) -> list[str]:
    """Convert None, one column name or several to a list of strings."""
    if names is None:
        return []
    return list(map(str, names)) if np.iterable(names) and not np.isscalar(names) else [str(names)]


def new_series(name: Any, values: NDArray[Any], library: Any) -> nw.Series[Any]:
    """Build a series. None is a null, and mixed types become text except in pandas."""
    if values.dtype != object or library in ("pandas", nw.Implementation.PANDAS):
        return nw.new_series(name, values, backend=library)
    mixed = len({type(value) for value in values} - {type(None)}) > 1
    cells = [str(v) if mixed and v is not None else v for v in values]
    return nw.new_series(name, cells, backend=library)


def new_frame(columns: Mapping[str, NDArray[Any]], library: Any) -> Any:
    series = {
        name: new_series(name, values, library).to_native() for name, values in columns.items()
    }
    return nw.from_dict(series, backend=library).to_native()


def as_table(frame: Any) -> Table:
    if isinstance(frame, Table):
        return frame
    refuse_anndata("frame", type(frame))
    if hasattr(type(frame), "collect"):
        raise TypeError("frame is lazy; pass frame.collect()")
    frame = as_arrow_table(frame)
    is_arrow = type(frame).__module__.startswith("pyarrow")
    names = getattr(frame, "column_names" if is_arrow else "columns", ())
    for name, count in Counter(map(str, names)).most_common(1):
        if count > 1:
            raise ValueError(f"several columns are named {name!r}")
    own = nw.from_native(frame, pass_through=True)
    if not isinstance(own, nw.DataFrame):
        raise TypeError(
            "frame must be a pandas or polars DataFrame or a pyarrow Table, not"
            f" {type(frame).__name__}"
        )
    return Table(own)


def as_labels(y: Any, table: Table, name: str = "y") -> Cells:
    """Return the labels that `y` names or holds, one for each row. Errors call it `name`."""
    if table.is_one_name(y):
        return table.columns[table.named(name, y)[0]]
    own = nw.from_native(y, allow_series=True, pass_through=True)
    if isinstance(own, nw.DataFrame) and own.shape[1] == 1:
        own = next(own.iter_columns())
    if not isinstance(own, nw.Series):
        values = labels_as_objects(name, y)
        if values.ndim != 1:
            raise ValueError(f"{name} has shape {values.shape}, but needs one label for each row")
        values = np.array([None if is_missing(value) else value for value in values], object)
        own = new_series("", values, table.frame.implementation)
    if len(own) != len(table):
        raise ValueError(f"{name} has {len(own)} labels, but the frame has {len(table)} rows")
    index, rows = nw.maybe_get_index(own), nw.maybe_get_index(table.frame)
    aligned = index is None or rows is None or index.equals(rows)
    if not aligned and index.isin(rows).all() and not np.array_equal(index, np.arange(len(own))):  # type: ignore[union-attr,arg-type]
        raise ValueError(
            f"{name} has the frame's index in another order; pass {name}.loc[frame.index]"
        )
    return Cells(str(own.name), own)


def distinct_name(name: str, taken: Any) -> str:
    """Add underscores to a name until it is not among those taken."""
    while name in taken:
        name += "_"
    return name
