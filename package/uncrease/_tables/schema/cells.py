"""The cells of one column of a DataFrame, as numbers, as text, or as distinct values."""

import datetime
import decimal
import numbers
from typing import Any, Literal

import narwhals.stable.v2 as nw
import numpy as np

from uncrease._io.cells import is_missing
from uncrease._io.vectors import Lists, lists_of
from uncrease._tables.patterns import composed
from uncrease._tables.schema.arrow_types import in_a_common_type
from uncrease._tables.schema.caching import cached_property
from uncrease_ref import Floats, Indices

# How the DataFrame stores a column. Only "text" is parsed further, as numbers or dates.
Storage = Literal[
    "number", "date", "duration", "ordered", "categorical", "boolean", "vector", "text"
]
FEW = 20  # A column has few values if it has at most this many, and they repeat.
Value = str | int | float  # what a model file can hold; a bool is an int


def as_word(value: Any) -> str:
    """Convert a value to text without surrounding spaces. Both 1 and 1.0 become "1".

    Accents are normalised, so that words that look the same are equal.
    """
    whole = isinstance(value, float) and value.is_integer()
    return composed(str(int(value) if whole else value).strip())


def plain(value: Any) -> Value:
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    return value if isinstance(value, int | float) else as_word(value)


def to_float(number: Any) -> float:
    """Convert to a float, with infinity for an integer that is too large."""
    try:
        return float(number)
    except OverflowError:
        return np.inf if number > 0 else -np.inf


def has_fractions(values: Floats) -> bool:
    """The first few values settle most columns, without a pass over all."""
    return any(bool((np.floor(part) < part).any()) for part in (values[:20], values))


def range_of(values: Floats) -> tuple[float, float]:
    """Return the least and the greatest value, or (inf, -inf) if all are missing."""
    return np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)


def are_vectors(lists: Lists) -> bool:
    """Return whether lists are vectors, and not tags, or a few pairs such as a screen's size."""
    if (width := lists.width) < 2:
        return False
    first = {np.asarray(cell, float).tobytes() for cell in lists.cells[: 5 * FEW]}
    if len(first) <= FEW and 2 * len(first) <= len(lists.cells):
        return False
    # Lists of another length are faults among vectors. Tags are whole numbers, and vary more.
    are_whole = not has_fractions(np.frombuffer(b"".join(first)))
    return (20 if are_whole else 2) * len(lists.odd_rows(width)) < len(lists.cells)


def is_numpy_integer(dtype: nw.dtypes.DType) -> bool:
    """Return whether this is an integer type that NumPy has too."""
    return dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)


def storage_of(kinds: set[type]) -> Storage:
    """Classify a column of Python objects by the types that it contains."""
    known: list[tuple[Any, Storage]] = [
        (bool | np.bool_, "boolean"),
        (datetime.timedelta | np.timedelta64, "duration"),
        (numbers.Real | decimal.Decimal, "number"),
        (datetime.date | datetime.time | np.datetime64, "date"),
    ]
    if kinds and all(hasattr(kind, "to_timestamp") for kind in kinds):  # pandas's periods
        return "date"
    return next((name for base, name in known if all(issubclass(k, base) for k in kinds)), "text")


def distinct_words(series: nw.Series[Any]) -> list[str]:
    if series.implementation.is_pandas_like():  # whose `unique` reads a word only up to a NUL
        return series.filter(series.is_first_distinct()).to_list()
    return series.unique().to_list()


class Cells:
    def __init__(self, name: str, series: nw.Series[Any]) -> None:
        self.name, self.stored, self.series = name, series, in_a_common_type(series)

    def __len__(self) -> int:
        return len(self.series)

    @cached_property
    def dtype(self) -> nw.dtypes.DType:
        return self.series.dtype

    @cached_property
    def storage(self) -> Storage:
        dtype = self.dtype
        if dtype.is_numeric():
            return "number"
        if dtype == nw.String:
            return "text"
        if dtype == nw.Enum or (dtype == nw.Categorical and self.is_ordered_dictionary()):
            return "ordered"
        if dtype == nw.Categorical:
            return "categorical"
        if dtype.is_temporal():
            return "duration" if dtype == nw.Duration else "date"
        if self.lists and are_vectors(self.lists):
            return "vector"
        return storage_of({type(value) for value in self.distinct[0]})

    @cached_property
    def lists(self) -> Lists | None:
        return lists_of(self.series)

    def is_ordered_dictionary(self) -> bool:
        return self.series.implementation.is_pyarrow() and nw.is_ordered_categorical(self.series)

    def declared_levels(self) -> list[Value]:
        """Return the levels of an ordered column, in their order."""
        levels = getattr(self.dtype, "categories", None)
        return list(map(plain, levels or self.series.cat.get_categories().to_list()))

    @cached_property
    def distinct(self) -> tuple[list[Any], Indices]:
        """The distinct values, and each row's index into them, which is -1 for a null."""
        known, codes = ~self.series.is_null().to_numpy(), np.full(len(self), -1, np.int64)
        series = self.series if known.all() else self.series.drop_nulls()
        if len(series) and series.dtype == nw.String:
            values = distinct_words(series)
            codes[known] = series.replace_strict(
                values, range(len(values)), return_dtype=nw.Int64
            ).to_numpy()
            return values, codes
        if is_numpy_integer(series.dtype) or series.dtype.is_float() or series.dtype == nw.Boolean:
            found, codes[known] = np.unique(series.to_numpy(), return_inverse=True)
            values = [value for value in found.tolist() if value == value]  # NaN is sorted last
            return values, np.where(codes < len(values), codes, -1)
        places: dict[Any, int] = {}
        cells = (
            c if getattr(c, "__hash__", None) and not isinstance(c, tuple) else str(c)
            for c in series.to_list()
        )
        codes[known] = [-1 if is_missing(c) else places.setdefault(c, len(places)) for c in cells]
        return list(places), codes

    def mapped(self, values: list[Any], null: Any) -> Any:
        """Expand one entry per distinct value to one entry per row, with `null` for nulls."""
        return np.array([*values, null])[self.distinct[1]]

    @cached_property
    def numbers(self) -> Floats:
        """The cells of a column that is stored as numbers."""
        if self.dtype.is_float():
            return np.asarray(self.series.cast(nw.Float64).to_numpy(), np.float64)
        if is_numpy_integer(self.dtype):  # Arrow refuses to cast an integer above 2^53 to a float
            known = ~self.series.is_null().to_numpy()
            return np.where(known, self.series.fill_null(0).to_numpy().astype(np.float64), np.nan)
        return np.asarray(self.mapped(list(map(to_float, self.distinct[0])), np.nan))

    @cached_property
    def numbers_among_text(self) -> Floats | None:
        """In a column of Python objects, the cells that are numbers, and NaN for the others."""
        if self.dtype != nw.Object:
            return None
        is_number = (isinstance(own, numbers.Real | decimal.Decimal) for own in self.distinct[0])
        values = [
            to_float(own) if it_is else np.nan
            for own, it_is in zip(self.distinct[0], is_number, strict=True)
        ]
        return np.asarray(self.mapped(values, np.nan))

    @cached_property
    def text(self) -> nw.Series[Any]:
        """Every cell as text without spaces around it. A null is empty."""
        if self.dtype == nw.String:
            return self.series.fill_null("").str.strip_chars()
        if self.dtype.is_integer():
            return self.series.cast(nw.String).fill_null("")
        words = np.array([*map(as_word, self.distinct[0]), ""], object)[self.distinct[1]]
        return nw.new_series(
            self.name, words.tolist(), nw.String, backend=self.series.implementation
        )

    def value(self, row: int) -> Any:
        return self.series[row : row + 1].to_list()[0]

    def word(self, row: int) -> str:
        value = self.value(row)
        return "" if not isinstance(value, np.ndarray) and is_missing(value) else as_word(value)
