"""The options with which a user overrides what the schema would guess."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from numpy import iterable

from uncrease._io.values import as_choice
from uncrease._tables.patterns import as_float
from uncrease._tables.schema.cells import Value, as_word, plain


class Declared(NamedTuple):
    """The user's options that apply to all columns."""

    na_values: tuple[Value, ...] = ()
    decimal: str | None = None

    @property
    def missing_words(self) -> frozenset[str]:
        return frozenset(as_word(mark).lower() for mark in self.na_values)

    @property
    def missing_numbers(self) -> list[float]:
        return [as_float(as_word(mark)) for mark in self.na_values]

    def marks_as_missing(self, word: str) -> bool:
        return bool(self.na_values) and (
            word.lower() in self.missing_words or as_float(word) in self.missing_numbers
        )


class ColumnOptions(NamedTuple):
    """The user's options that apply to individual columns."""

    columns: Collection[str] | None = None  # the only ones to learn from
    ignore: Collection[str] = ()
    categories: Collection[str] = ()
    weighted: Collection[str] = ()
    sentinels: bool = True  # whether to detect codes such as -999

    def asks_for(self, name: str) -> bool:
        """Return whether a column is to be learnt from even if it looks like an id or a date."""
        return name in (self.columns or ()) or name in self.categories or name in self.weighted


def declared_by(options: Any) -> Declared:
    """Check the `na_values` and the `decimal` of an estimator, or of the command line."""
    marks = options.na_values
    marks = marks if iterable(marks) and not isinstance(marks, str) else [marks]
    if hasattr(marks, "keys"):
        raise TypeError("na_values must be a list of marks, which hold in every column")
    decimal = options.decimal and as_choice("decimal", options.decimal, Literal[".", ","])
    return Declared(tuple(plain(mark) for mark in marks if mark is not None), decimal)
