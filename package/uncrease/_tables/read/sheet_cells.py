"""The values of a sheet's cells, as text and as typed columns."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CellError

# A sheet holds every number as a float64, in which all integers up to this one are exact.
LARGEST_EXACT = 2**53
ARROW_TYPES = {
    bool: pa.bool_(),
    datetime.date: pa.date32(),
    datetime.datetime: pa.timestamp("us"),
    datetime.time: pa.time64("us"),
    datetime.timedelta: pa.duration("us"),
}


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def duration_text(length: datetime.timedelta) -> str:
    """Write a duration in hours, such as -6:00:00 or 30:00:00."""
    hours, rest = divmod(abs(length), datetime.timedelta(hours=1))
    return "-" * (length.days < 0) + f"{hours}{str(rest).removeprefix('0')}"


def cell_text(value: Any) -> str:
    """Write a value as a sheet shows it, but a number in its shortest exact digits."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        return duration_text(value)
    if isinstance(value, CellError):
        return "#N/A"  # every error is a missing value
    return "" if value is None else str(value)


def typed_column(values: Sequence[Any]) -> Any:
    """Return a column of the type that its cells share, or of strings if they share none."""
    if {str, CellError} & set(map(type, values)):
        values = [None if is_blank(v) or isinstance(v, CellError) else v for v in values]
    kinds = set(map(type, values)) - {type(None)}
    if kinds and kinds <= {int, float}:
        numbers = np.array(values, float)
        missing = np.isnan(numbers)
        whole = (numbers == np.rint(numbers)) & (abs(numbers) <= LARGEST_EXACT)
        column = pa.array(numbers, mask=missing)
        return pa.chunked_array([column.cast(pa.int64()) if (whole | missing).all() else column])
    if kinds == {datetime.date, datetime.datetime}:  # calamine gives midnight as a date
        kinds, midnight = {datetime.datetime}, datetime.time()
        values = [
            datetime.datetime.combine(v, midnight) if type(v) is datetime.date else v
            for v in values
        ]
    if kinds == {datetime.time, datetime.timedelta}:  # such as 8:00 beside 24:00
        kinds, start = {datetime.timedelta}, datetime.datetime.min
        values = [
            datetime.datetime.combine(start, v) - start if type(v) is datetime.time else v
            for v in values
        ]
    if len(kinds) == 1 and (kind := kinds.pop()) in ARROW_TYPES:
        return pa.chunked_array([values], ARROW_TYPES[kind])
    return pa.chunked_array([[None if v is None else cell_text(v) for v in values]], pa.string())
