"""Replaces some cells of a column, in the column's own library, so that its exact type is kept.

narwhals describes types too coarsely for that. A type is widened only if it cannot hold a new cell,
as a column of nulls cannot hold a word.
"""

from contextlib import suppress
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from uncrease_ref import Indices


def sources(count: int, rows: Indices) -> Indices:
    """Give each row's place among the old cells followed by the new ones."""
    places = np.arange(count)
    places[rows] = count + np.arange(len(rows))
    return places


def in_pandas(column: Any, rows: Indices, values: list[Any]) -> Any:
    import pandas as pd

    if isinstance(column.dtype, pd.CategoricalDtype):
        known = set(column.cat.categories)
        column = column.cat.add_categories([v for v in dict.fromkeys(values) if v not in known])
    new = pd.Series(values, dtype=object)
    with suppress(TypeError, ValueError, OverflowError):
        if getattr(column.dtype, "tz", None):
            new = pd.to_datetime(new, utc=True)
        new = new.astype(column.dtype)
    both = pd.concat([column.astype(new.dtype), new], ignore_index=True)
    return both.take(sources(len(column), rows)).set_axis(column.index).rename(column.name)


def in_polars(column: Any, rows: Indices, values: list[Any]) -> Any:
    import polars as pl

    new = pl.Series(column.name, values, strict=False)
    with suppress(pl.exceptions.PolarsError):
        new = new if column.dtype == pl.Null else new.cast(column.dtype)
    return pl.concat([column.cast(new.dtype), new]).gather(sources(len(column), rows))


def in_arrow(column: Any, rows: Indices, values: list[Any]) -> Any:
    import pyarrow as pa

    new = pa.array(values)
    with suppress(pa.ArrowException):
        if pa.types.is_dictionary(column.type):
            new = new.cast(column.type.value_type).dictionary_encode()
        new = new.cast(column.type)
    return pa.chunked_array([*column.cast(new.type).chunks, new]).take(sources(len(column), rows))


def replaced(column: nw.Series[Any], rows: Indices, values: list[Any]) -> nw.Series[Any]:
    """Return a copy of the column with these values in these rows. Times are given in UTC."""
    library = column.implementation
    replace = in_polars if library.is_polars() else in_arrow if library.is_pyarrow() else in_pandas
    new: nw.Series[Any] = nw.from_native(
        replace(column.to_native(), rows, values), series_only=True
    )
    return new.alias(column.name)
