"""What the command line has read."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

Columns = list[tuple[str, NDArray[Any]]]


class Data(NamedTuple):
    features: Any  # an array, or a DataFrame if the columns have names
    carried: Columns  # text that goes through to the output
    labels: NDArray[Any] | None = None
