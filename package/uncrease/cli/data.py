"""What the command line has read, and how it says so."""

import sys
from typing import Any, NamedTuple

from numpy.typing import NDArray

Columns = list[tuple[str, NDArray[Any]]]


class Data(NamedTuple):
    features: Any  # an array, or a DataFrame if the columns have names
    carried: Columns  # text that goes through to the output
    labels: NDArray[Any] | None = None
    lines: NDArray[Any] | None = None  # of each row, if they come from a table
    rows: NDArray[Any] | None = None  # of the table that the features are of, if they were encoded


def say(message: str) -> None:
    print(f"uncrease: {message}", file=sys.stderr)
