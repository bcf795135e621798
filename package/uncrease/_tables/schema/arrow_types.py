"""Converts those of Arrow's types that few of its own functions accept, and converts them back."""

from typing import Any

import narwhals.stable.v2 as nw


def holds_periods(column: Any) -> bool:
    return bool(getattr(column.type, "extension_name", "") == "pandas.period")


def wrapped(column: Any, name: str) -> nw.Series[Any]:
    series: nw.Series[Any] = nw.from_native(column, series_only=True)
    return series.alias(name)


def in_a_common_type(series: nw.Series[Any]) -> nw.Series[Any]:
    if not series.implementation.is_pyarrow():
        return series
    import pyarrow as pa
    from pyarrow import compute as pc

    column = series.to_native()
    if pa.types.is_run_end_encoded(column.type):
        column = pc.run_end_decode(column)
    if str(column.type) == "string_view":
        column = column.cast(pa.large_string())
    if holds_periods(column):
        column = pa.chunked_array([pa.array(column.to_pandas().dt.to_timestamp())])
    return series if column is series.to_native() else wrapped(column, series.name)


def in_type_of(series: nw.Series[Any], stored: nw.Series[Any]) -> nw.Series[Any]:
    """Undo `in_a_common_type` for a changed copy of the `stored` column."""
    if not stored.implementation.is_pyarrow():
        return series
    import pyarrow as pa
    from pyarrow import compute as pc

    column, kind = series.to_native(), stored.to_native().type
    if pa.types.is_run_end_encoded(kind):
        column = pc.run_end_encode(column, run_end_type=kind.run_end_type)
    elif str(kind) == "string_view":
        column = column.cast(kind)
    elif holds_periods(stored.to_native()):
        column = pa.chunked_array([pa.array(column.to_pandas().dt.to_period(kind.freq))])
    return wrapped(column, series.name)
