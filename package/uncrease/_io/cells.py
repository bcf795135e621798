"""Detect missing values, dates and text in DataFrames and masked arrays before NumPy hides them."""

import datetime
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncrease._io.containers import as_arrow_table, refuse_anndata, unwrapped
from uncrease._io.vectors import vectors_as_rows

TEMPORAL = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)


def is_missing(value: Any) -> bool:
    """Return whether a value is None, NaN or pandas's NA."""
    return value is None or not isinstance(same := value == value, bool | np.bool_) or not same


def is_list(kind: type) -> bool:
    return issubclass(kind, Sequence) and not issubclass(kind, str | bytes | memoryview)


def unmasked(name: str, values: Any) -> Any:
    """Replace masked entries with NaN, including those inside nested lists."""
    values = unwrapped(name, values)
    if isinstance(values, np.ma.MaskedArray):
        if values.dtype.kind in "mM" or not np.ma.is_masked(values):
            return values.data  # dates are refused, whatever their mask
        wide = np.result_type(values.dtype, np.float32) if values.dtype.kind in "biuf" else object
        return np.ma.filled(values.astype(wide), np.nan)
    kinds = set(map(type, values)) if is_list(type(values)) else ()
    for kind in kinds:
        refuse_anndata(name, kind)
    nested = any(is_list(kind) or issubclass(kind, np.ma.MaskedArray) for kind in kinds)
    return [unmasked(name, item) for item in values] if nested else values


def labels_as_objects(name: str, labels: Any) -> NDArray[np.object_]:
    """Return labels as an object array, so that a NaN does not become the string "nan"."""
    return np.asarray(np.ma.filled(np.ma.asarray(unwrapped(name, labels), object), np.nan))


def refuse_dates(name: str, found: bool) -> None:
    if found:
        raise TypeError(
            f"{name} holds dates or durations; convert them to numbers in your own unit"
        )


def holds_dates(cells: Iterable[Any]) -> bool:
    return any(issubclass(kind, TEMPORAL) for kind in set(map(type, cells)))


def is_text(cells: list[Any]) -> bool:
    try:
        np.array([cell for cell in cells if not is_missing(cell)], float)
    except (TypeError, ValueError):
        return True
    return False


def check_columns(name: str, columns: dict[Any, list[Any]]) -> None:
    """Raise if the given non-numeric columns of a DataFrame hold dates or text."""
    refuse_dates(name, any(map(holds_dates, columns.values())))
    if texts := [title for title, cells in columns.items() if is_text(cells)]:
        raise ValueError(
            f"{name} holds text in the columns {texts[:20]}; drop them, or use"
            " uncrease.TableEncoder or TableMap"
        )


def from_pandas(name: str, values: Any) -> Any:
    frame = values if values.ndim == 2 else values.to_frame()
    refuse_dates(name, any(t.kind in "mM" or t.name.startswith("period") for t in frame.dtypes))
    others = frame.select_dtypes(exclude=["number", "bool"]).items()
    check_columns(name, {title: column.tolist() for title, column in others})
    missing = values.isna()
    return values.astype(object).mask(missing, np.nan) if np.asarray(missing).any() else values


def other_frame(values: Any) -> Any:
    """Wrap a polars or Arrow table or column in a narwhals DataFrame. Otherwise return None."""
    if isinstance(values, np.ndarray | Sequence) or hasattr(values, "iloc"):
        return None
    import narwhals.stable.v2 as nw

    own = nw.from_native(as_arrow_table(values), allow_series=True, pass_through=True)
    if isinstance(own, nw.LazyFrame):
        raise TypeError("a LazyFrame is not supported; call collect() on it")
    frame = own.to_frame() if isinstance(own, nw.Series) else own
    return frame if isinstance(frame, nw.DataFrame) else None


def missing_as_nan(name: str, values: Any) -> Any:
    """Convert masked and NA entries to NaN, which the backends either skip or report."""
    values = vectors_as_rows(name, unwrapped(name, values))
    if hasattr(values, "iloc"):
        return from_pandas(name, values)
    if (frame := other_frame(values)) is not None:
        others = (title for title, kind in frame.schema.items() if not kind.is_numeric())
        check_columns(name, {title: frame[title].to_list() for title in others})
        values = np.asarray(values)
    if not isinstance(values, np.ndarray) and not is_list(type(values)):
        return values
    array = np.asanyarray(unmasked(name, values))
    objects = array.dtype == object
    refuse_dates(name, array.dtype.kind in "mM" or (objects and holds_dates(array.flat)))
    return (
        np.where(np.vectorize(is_missing, [np.bool_])(array), np.nan, array) if objects else array
    )


def frame_like(X: Any, values: NDArray[Any]) -> Any:
    """If X is a DataFrame, wrap the values in one of the same type and labels."""
    if vectors_as_rows("X", X) is not X:
        return values
    if hasattr(X, "iloc"):
        return type(X)(values, X.index, X.columns)
    if (frame := other_frame(X)) is None:
        return values
    return type(frame).from_numpy(values, frame.columns, backend=frame.implementation).to_native()
