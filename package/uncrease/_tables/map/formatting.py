"""Writes numbers and cells for people to read."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from uncrease._io.text import LONGEST_TEXT, shortened, whole_name
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.patterns import CURRENCY
from uncrease._tables.schema.units import Notation

# A figure that rests on a smaller share of its group's rows gives their count.
MOSTLY_KNOWN = 0.9


def short(value: Any, most: int = LONGEST_TEXT) -> str:
    """Write a computed number with four digits or so, and shorten long text."""
    if not isinstance(value, float):
        return shortened(value, most)
    return f"{value:,.0f}" if 9999.5 <= abs(value) < 1e12 else f"{value:.4g}"


def rounded(value: float, digits: int = 3) -> str:
    """Write a figure for a reader, as 0.0373, 4,202 or 452 billion. format.js does the same."""
    size = abs(float(f"{value:.{digits}g}"))
    for unit, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if unit <= size < 1e15:
            return f"{value / unit:.{digits}g} {word}"
    if 10**digits <= size < 1e6:
        return f"{value:,.0f}" if size >= 1e4 else f"{value:.0f}"  # a year has no comma
    return f"{value + 0.0:.{digits}g}"


def percent(share: float) -> str:
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def resting_on(count: float, rows: float) -> str:
    """Return the words to put after a figure of `count` cells, in a group of this many rows."""
    return f" ({count:,.0f} of {rows:,.0f} known)" if count < MOSTLY_KNOWN * rows else ""


def shown(column: Column, cell: float, write: Callable[[float], str] = short) -> str:
    """Write a cell, or a mean of cells, as the table would have it."""
    [value] = column.values(np.array([cell]))
    if isinstance(value, np.datetime64 | np.timedelta64):
        whole = value.astype(f"{value.dtype.kind}8[s]").item()
        return str(whole).removesuffix(" 00:00:00")
    text = write(value) if isinstance(value, np.float64) else short(value)
    unit = getattr(column, "notation", Notation()).unit
    if re.fullmatch(CURRENCY, unit):
        return unit + text
    return (text or "(blank)") + " " * (unit not in ("", "%")) + unit


def written(column: Column, value: float) -> str:
    """Write a level whole, or a mean for a reader."""
    if isinstance(column, CategoryColumn):
        return whole_name(column.levels[int(value)]) or "(blank)"
    return shown(column, value, rounded)


def written_apart(column: Column, first: float, second: float) -> tuple[str, str]:
    """Write two means, with further digits if they would otherwise look the same."""
    for digits in range(3, 16):
        one, other = (shown(column, v, partial(rounded, digits=digits)) for v in (first, second))
        if one != other:
            return one, other
    return written(column, first), written(column, second)
