"""The cells of pandas and polars frames."""

import sys
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from uncrease._io.cells import labels_as_objects, unmasked
from uncrease._io.containers import refuse_anndata
from uncrease._tables.words import GAPS, NUMBER_GAPS, composed, is_number
from uncrease_ref import Floats, Indices


def polars_of(table: Any) -> Any:
    """Give the polars module, if the table is one of its frames or series."""
    return sys.modules["polars"] if type(table).__module__.startswith("polars.") else None


def as_series(values: Any) -> pd.Series:
    if polars := polars_of(values):
        kind = "category" if values.dtype in (polars.Categorical, polars.Enum) else None
        cells = values.to_list() if values.dtype.is_nested() else values.to_numpy()
        return pd.Series(cells, name=values.name, dtype=kind)
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        return values.iloc[:, 0]
    if np.ma.is_masked(values):  # as objects, so that whole numbers stay whole
        return pd.Series(labels_as_objects("y", values))
    return values if isinstance(values, pd.Series) else pd.Series(unmasked("y", values))


def as_frame(table: Any) -> pd.DataFrame:
    """Give a pandas frame whose names are distinct strings."""
    refuse_anndata("frame", type(table))
    if hasattr(type(table), "collect"):
        raise TypeError("frame is lazy; pass frame.collect()")
    if polars_of(table):
        table = pd.DataFrame({series.name: as_series(series) for series in table.get_columns()})
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"frame must be a pandas or polars DataFrame, not {type(table).__name__}")
    names = list(map(str, table.columns))
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"several columns are named {repeated[0]!r}")
    return table.set_axis(names, axis=1)


def of_kind(table: Any, frame: pd.DataFrame) -> Any:
    """Give the frame in the table's library."""
    if not (polars := polars_of(table)):
        return frame
    return polars.DataFrame(
        {
            name: cells.to_numpy()
            if cells.dtype.kind in "biuf"
            else cells.to_numpy(object, na_value=None).tolist()
            for name, cells in frame.items()
        }
    )


def in_type_of(own: Any, filled: Any) -> Any:
    """Give a filled polars series the type that it had, if that holds all its cells."""
    polars = polars_of(own)
    words = filled.dtype == polars.String and own.dtype in (polars.Categorical, polars.Enum)
    fractions = filled.dtype.is_float() and (own.dtype.is_float() or own.dtype.is_decimal())
    if not (words or fractions):
        return filled
    typed = filled.cast(own.dtype, strict=False)
    if own.dtype.is_decimal():  # whose digits a float64 may not have held
        typed = own.fill_null(typed)
    return typed if typed.null_count() == filled.null_count() else filled


def with_cells(table: Any, place: int, rows: Indices, values: list[Any]) -> Any:
    """Give one of the table's columns with these cells set, in a type that holds them."""
    polars = polars_of(table)
    own = table.to_series(place) if polars else table.iloc[:, place]
    cells = np.array(own.to_list(), object)
    spelt = {as_word(cell): cell for cell in set(cells)}  # such as intervals, which levels spell
    cells[rows] = [spelt.get(value, value) if isinstance(value, str) else value for value in values]
    if polars:
        return in_type_of(own, polars.Series(own.name, cells.tolist(), strict=False))
    if isinstance(own.dtype, pd.CategoricalDtype):
        new = [value for value in dict.fromkeys(cells[rows]) if value not in own.cat.categories]
        return pd.Series(cells, own.index, own.cat.add_categories(new).dtype)
    filled = pd.Series(cells, own.index).infer_objects()
    alike = filled.dtype.kind == own.dtype.kind and own.dtype.kind in "bf"
    return filled.astype(own.dtype) if alike else filled


def as_objects(series: pd.Series) -> pd.Series:
    """Give the values alone, whatever their type and index."""
    return pd.Series(series.to_numpy(object, na_value=None), dtype=object)


def holds_numbers(series: pd.Series) -> bool:
    return series.dtype.kind in "iuf"


def as_word(value: Any) -> str:
    """Spell a value so that 1 and 1.0, or a word with and without spaces around it, agree."""
    whole = isinstance(value, float) and value.is_integer()
    return composed(str(int(value) if whole else value).strip())


def plain(value: Any) -> str | float:
    """Give the value as one that a model file can hold."""
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    return value if isinstance(value, int | float) else as_word(value)


def distinct_values(series: pd.Series, gaps: frozenset[str] = GAPS) -> tuple[list[Any], Indices]:
    """Give the values that occur, and each row's place among them, or -1 for a gap.

    In a categorical column, a word like NA is a category.
    """
    gaps = frozenset([""]) if isinstance(series.dtype, pd.CategoricalDtype) else gaps
    if series.dtype == object and pd.api.types.infer_dtype(series).startswith("mixed"):
        series = series.map(plain, na_action="ignore")  # since lists cannot be hashed
    codes, uniques = pd.factorize(series)
    places: dict[str, tuple[int, Any]] = {}
    moved = [
        -1 if word.lower() in gaps else places.setdefault(word, (len(places), value))[0]
        for value in map(plain, uniques)
        for word in [as_word(value)]
    ]
    return [value for _, value in places.values()], np.array([*moved, -1])[codes]


def as_float(value: Any) -> float:
    """Give NaN for text that is no plain number, though Python would read 18_24 as one."""
    if isinstance(value, str) and ("," in value or not is_number(value)):
        return np.nan
    return float(value.replace("−", "-") if isinstance(value, str) else value)


def numbers_of(series: pd.Series) -> Floats:
    """Give the cells as finite numbers, with NaN for gaps."""
    if holds_numbers(series):
        numbers: Floats = series.to_numpy(np.float64, na_value=np.nan)
        wrong = np.isinf(numbers)
    else:
        values, codes = distinct_values(series, NUMBER_GAPS)
        numbers = np.array([*map(as_float, values), np.nan])[codes]
        wrong = (codes >= 0) & ~np.isfinite(numbers)
    if wrong.any():
        row = int(wrong.argmax())
        raise ValueError(
            f"column {series.name!r} is taken as numbers, but has {str(series.iloc[row])[:40]!r} at"
            f" the index {series.index[row]}. Correct it, make the column categorical, or ignore it"
        )
    return numbers
