"""The colours of classes."""

import numbers
from collections import Counter
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from numpy.typing import NDArray

from uncrease._io.cells import is_missing
from uncrease_ref import Indices

# Tableau's strong colours, its pale ones, and six dark ones. Grey is kept for what is missing.
PALETTE = [
    *(to_hex(colormaps["tab20"](i)) for i in [*range(0, 20, 2), *range(1, 20, 2)] if i // 2 != 7),
    *(to_hex(colormaps["tab20b"](i)) for i in (0, 4, 8, 12, 16, 10)),
]
MISSING = "#bbbbbb"
OTHERS = "#222222"


def in_colour_order(levels: list[Any]) -> list[Any]:
    """Sort the levels that get a colour of their own, given that the commonest come first."""
    shown = levels[: len(PALETTE)]
    shown.sort(key=lambda v: (0, v, "") if isinstance(v, numbers.Real) else (1, 0, str(v)))
    return shown + levels[len(PALETTE) :]


def colour_classes(
    values: NDArray[Any], order: list[Any] | None = None
) -> tuple[list[tuple[str, str]], Indices]:
    """Return each class's name and colour, and each value's class.

    If there are too many classes, the rarest ones share a colour.
    """
    counts = Counter(values.tolist())
    found = [value for value, _ in counts.most_common() if not is_missing(value)]
    known = in_colour_order(found) if order is None else list(dict.fromkeys(order + found))
    shown = known[: len(PALETTE)]
    classes = [(str(value), PALETTE[place]) for place, value in enumerate(shown)]
    places = dict.fromkeys(known, len(shown)) | {value: place for place, value in enumerate(shown)}
    classes += [(f"{len(known) - len(shown):,} more", OTHERS)] * (len(known) > len(shown))
    codes = np.array([places.get(value, len(classes)) for value in values.tolist()], np.int64)
    classes += [("missing", MISSING)] * bool((codes == len(classes)).any())
    return classes, codes


def has_both_signs(values: NDArray[Any]) -> bool:
    """Tell whether a scale should change its colour at 0. A few stray values do not decide that."""
    return bool(50 * min((values < 0).sum(), (values > 0).sum()) > len(values))
