"""The record of the data that a command has read, and messages to the user."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import ArrayLike, NDArray

Columns = Sequence[tuple[str, ArrayLike]]


class Data(NamedTuple):
    features: Any  # an array, or a DataFrame if the columns have names
    carried: Columns  # text columns that are copied to the output
    labels: NDArray[Any] | None = None
    lines: NDArray[Any] | None = None  # the line number of each row, if the input is a table
    rows: NDArray[Any] | None = None  # the table row of each row of features, if any were moved
    may_scale: bool = False  # whether the columns are a table's raw numbers, in units of their own
    columns: tuple[Any, ...] = ()  # a FittedColumn for each, if the command saves a model


def say(message: str) -> None:
    print(f"uncrease: {message}", file=sys.stderr)
