"""Gaps, dates and text in frames and masked arrays, which NumPy's conversions would hide."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def is_missing(value: Any) -> bool:
    """Tell None, NaN and pandas's NA, which equals nothing, from values."""
    return value is None or not isinstance(same := value == value, bool | np.bool_) or not same


def unmasked(values: Any) -> Any:
    """Put NaN for whatever is masked, at any depth of lists."""
    if isinstance(values, np.ma.MaskedArray):
        if values.dtype.kind in "mM" or not np.ma.is_masked(values):
            return values.data  # dates are refused, whatever their mask
        return np.ma.filled(values.astype(float if values.dtype.kind in "biuf" else object), np.nan)
    nested = (list, tuple, np.ma.MaskedArray)
    if isinstance(values, list | tuple) and any(
        issubclass(t, nested) for t in set(map(type, values))
    ):
        return [unmasked(item) for item in values]
    return values


def labels_as_objects(labels: Any) -> NDArray[np.object_]:
    """Give labels as objects, among which a NaN does not become the word "nan"."""
    return np.asarray(np.ma.filled(np.ma.asarray(labels, object), np.nan))


def refuse_dates(name: str) -> None:
    raise TypeError(f"{name} holds dates or durations; convert them to numbers in your own unit")


def refuse_text(name: str, columns: list[Any]) -> None:
    if columns:
        raise ValueError(
            f"{name} holds text in the columns {columns[:20]}; drop them, or use uncrease.TableMap"
        )


def is_text(cells: Any) -> bool:
    try:
        np.array([cell for cell in cells if not is_missing(cell)], float)
    except (TypeError, ValueError):
        return True
    return False


def from_pandas(name: str, values: Any) -> Any:
    frame = values if values.ndim == 2 else values.to_frame()
    if any(dtype.kind in "mM" for dtype in frame.dtypes):
        refuse_dates(name)
    others = frame.select_dtypes(exclude=["number", "bool"]).items()
    refuse_text(name, [title for title, column in others if is_text(column)])
    missing = values.isna()
    return values.astype(object).mask(missing, np.nan) if np.asarray(missing).any() else values


def check_frame(name: str, values: Any) -> None:
    """Check a frame or a series of polars or Arrow, whose nulls become NaN by themselves."""
    import narwhals.stable.v2 as nw

    own = nw.from_native(values, allow_series=True, pass_through=True)
    if isinstance(own, nw.LazyFrame):
        raise TypeError(f"{name} is lazy; pass {name}.collect()")
    if not isinstance(own, nw.DataFrame | nw.Series):
        return
    frame = own.to_frame() if isinstance(own, nw.Series) else own
    others = {title: kind for title, kind in frame.schema.items() if not kind.is_numeric()}
    if any(kind.is_temporal() for kind in others.values()):
        refuse_dates(name)
    refuse_text(name, [title for title in others if is_text(frame[title].to_list())])


def missing_as_nan(name: str, values: Any) -> Any:
    """Turn masked and NA entries into NaN, which the backends skip, or refuse by row and column."""
    if hasattr(values, "iloc"):
        return from_pandas(name, values)
    if not isinstance(values, np.ndarray | list | tuple):
        check_frame(name, values)
        return values
    array = np.asanyarray(unmasked(values))
    if array.dtype.kind in "mM":
        refuse_dates(name)
    if array.dtype == object:
        return np.where(np.vectorize(is_missing, [np.bool_])(array), np.nan, array)
    return array


def frame_like(X: Any, values: NDArray[Any]) -> Any:
    """Give the values with X's names, in its library. If X is no frame, give them as they are."""
    if hasattr(X, "iloc"):
        return type(X)(values, X.index, X.columns)
    import narwhals.stable.v2 as nw

    frame = nw.from_native(X, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        return values
    return nw.from_numpy(values, frame.columns, backend=frame.implementation).to_native()
