"""Writes numbers and cells for people to read."""

import re
from typing import Any

import numpy as np

from uncrease._io.text import LONGEST_TEXT, shortened
from uncrease._tables.encoder.columns import Column
from uncrease._tables.patterns import CURRENCY
from uncrease._tables.schema.units import Notation

# A figure that rests on a smaller share of its group's rows gives their count.
MOSTLY_KNOWN = 0.9


def short(value: Any, most: int = LONGEST_TEXT) -> str:
    """Write a computed number with four digits or so, and shorten long text."""
    if not isinstance(value, float):
        return shortened(value, most)
    return f"{value:,.0f}" if 9999.5 <= abs(value) < 1e12 else f"{value:.4g}"


def percent(share: float) -> str:
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def resting_on(count: float, rows: float) -> str:
    """Return the words to put after a figure of `count` cells, in a group of this many rows."""
    return f" ({count:,.0f} of {rows:,.0f} known)" if count < MOSTLY_KNOWN * rows else ""


def shown(column: Column, cell: float) -> str:
    """Write a cell, or a mean of cells, as the table would have it."""
    [value] = column.values(np.array([cell]))
    if isinstance(value, np.datetime64 | np.timedelta64):
        whole = value.astype(f"{value.dtype.kind}8[s]").item()
        return str(whole).removesuffix(" 00:00:00")
    unit = getattr(column, "notation", Notation()).unit
    if re.fullmatch(CURRENCY, unit):
        return unit + short(value)
    return (short(value) or "(blank)") + " " * (unit not in ("", "%")) + unit
