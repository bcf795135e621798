"""Writes imputed values into a DataFrame's column, keeping its type where possible."""

import decimal
from contextlib import suppress
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.schema.cells import Cells
from uncrease._tables.schema.frames import new_series
from uncrease_ref import Floats, Indices


def with_levels(
    own: Cells, column: Column, cells: Floats, rows: Indices, new: Floats
) -> nw.Series[Any]:
    """Fill in levels by copying rows that have them, which keeps the type, or else by value."""
    donors = {place: row for row, place in enumerate(cells.tolist()) if place == place}
    if donors.keys() >= set(new.tolist()):
        sources = np.arange(len(own))
        sources[rows] = [donors[place] for place in new.tolist()]
        return own.series[sources]
    values = np.array([*own.distinct[0], None], object)[own.distinct[1]]
    values[rows] = column.values(new)
    dtype, library = own.series.dtype, own.series.implementation
    if isinstance(dtype, nw.Enum):
        # A model stores a level such as an interval as text, so look up the original value.
        declared = dict(zip(own.declared_levels(), dtype.categories, strict=True))
        if declared.keys() >= set(values[rows]):
            values[rows] = [declared[level] for level in values[rows]]
            return new_series(own.series.name, values, library).cast(dtype)
    series = new_series(own.series.name, values, library)
    if own.storage in ("categorical", "ordered") and series.dtype == nw.String:
        return series.cast(nw.Categorical)
    return series


def filled(own: Cells, column: Column, cells: Floats, rows: Indices, new: Floats) -> nw.Series[Any]:
    """Return the column with the `new` cells in these rows. `cells` are its current cells."""
    if isinstance(column, CategoryColumn):
        return with_levels(own, column, cells, rows, new)
    if column.form == "ordered":
        return with_levels(own, column, cells, rows, column.nearest_ranks(new))
    name, library, dtype = own.series.name, own.series.implementation, own.series.dtype
    whole = cells.copy()
    whole[rows] = new
    if dtype.is_decimal():  # a float64 may not hold all its digits
        values, step = own.series.to_list(), decimal.Decimal(10) ** -getattr(dtype, "scale", 0)
        with suppress(ArithmeticError, ValueError), decimal.localcontext(decimal.Context(prec=80)):
            for row in rows.tolist():
                values[row] = decimal.Decimal(repr(float(whole[row]))).quantize(step)
            return nw.new_series(name, values, dtype, backend=library)
    series = new_series(name, column.values(whole), library)
    if column.form == "plain" and not library.is_pandas_like():  # only pandas uses NaN as null
        series = series.fill_nan(None)
    if zone := getattr(dtype, "time_zone", None):
        return series.dt.replace_time_zone("UTC").dt.convert_time_zone(zone)
    return series.cast(dtype) if dtype.is_float() or dtype == nw.Date else series
