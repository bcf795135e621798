"""What stands beside the digits of a column's numbers: a unit, a currency, or a suffix like K."""

import re
from collections import Counter
from decimal import Decimal
from typing import Literal, NamedTuple

import numpy as np

from uncrease._tables.patterns import CURRENCY
from uncrease._tables.schema.notation import NumberText, matches
from uncrease_ref import Floats, Mask

Suffixes = Literal["", "magnitudes", "latitudes", "longitudes"]
# The suffixes that change the value of a number, and the factor that each stands for.
FACTORS: dict[Suffixes, dict[str, int]] = {
    "magnitudes": {"K": 10**3, "k": 10**3, "M": 10**6, "m": 10**6, "B": 10**9, "bn": 10**9},
    "latitudes": {"N": 1, "S": -1},
    "longitudes": {"E": 1, "W": -1},
}
DEGREES: dict[Suffixes, int] = {"latitudes": 90, "longitudes": 180}  # at most, and never negative
# A column has a unit if this share of its numbers with a unit have that one.
SHARED_UNIT = 0.9


class Notation(NamedTuple):
    """How a column's numbers are written when they are text."""

    decimal: str = ""  # empty if nothing in the fitted table showed a decimal mark
    unit: str = ""
    other_units: tuple[str, ...] = ()  # cells in these units are not learnt from
    suffixes: Suffixes = ""


def split_unit(unit: str) -> tuple[str, str]:
    """Split a unit such as $M or °N into its symbol and its suffix."""
    symbol = "".join(re.findall(f"{CURRENCY}|°", unit)[:1])
    return symbol, unit.replace(symbol, "", 1)


def notation_with_suffixes(text: NumberText, units: set[str]) -> Notation | None:
    """Return the notation of numbers such as 990K and 1.2M, or 33.9 S and 48.2 N."""
    symbols, suffixes = ({*own} - {""} for own in zip(*map(split_unit, units), strict=True))
    # A lone B or M is more often part of a code, as in the address 12B, and 300 K is a temperature.
    is_money = bool(symbols - {"°"}) and any(not split_unit(unit)[1] for unit in units)
    are_amounts = is_money or (suffixes <= {"K", "k"} and matches(text.text, ".*[0-9][Kk]").any())
    for family, factors in FACTORS.items():
        if not suffixes or suffixes - factors.keys() or len(symbols) > 1:
            continue
        if len({factors[own] for own in suffixes}) > 1 or (are_amounts and family == "magnitudes"):
            return Notation(unit="".join(symbols), suffixes=family)
    return None


def differ_by_prefix(unit: str, other: str) -> bool:
    """Return whether two units look like multiples of one another, as g and kg, or MB and GB."""
    return unit[1:] == other or other[1:] == unit or unit[1:] == other[1:] != ""


def find_notation(text: NumberText) -> Notation | None:
    """Return the unit of the numbers, or None if they have several, as the codes 1a and 1b do."""
    if text.bare is not None:
        return Notation()
    counts = Counter(text.units[text.numeric & (text.units != "")].tolist())
    plain = int(text.numeric.sum()) - counts.total()
    if not counts:
        return Notation()
    if found := notation_with_suffixes(text, {*counts, *[""] * (plain > 0)}):
        return found
    unit, *others = sorted(counts, key=lambda unit: (-counts[unit], unit))
    if re.fullmatch(CURRENCY, unit):  # spreadsheets often omit it from some cells
        counts[unit] += plain
    if 2 * counts.total() <= text.numeric.sum():
        return Notation()
    if counts[unit] < SHARED_UNIT * counts.total():
        return None
    # Leaving out the cells in GB among those in MB would lose just the largest values. So such a
    # unit is not listed, and its cells are refused.
    return Notation("", unit, tuple(own for own in others if not differ_by_prefix(unit, own)))


def in_other_units(text: NumberText, notation: Notation) -> Mask:
    return text.numeric & np.isin(text.units, notation.other_units)


def apply_suffixes(text: NumberText, values: Floats, notation: Notation) -> tuple[Floats, Mask]:
    """Multiply each number by its suffix's factor. Also return which cells have a known suffix."""
    factors = FACTORS[notation.suffixes] | {"": 1}
    values, known = values.copy(), np.zeros(len(values), np.bool_)
    for unit in np.unique(text.units[text.numeric]).tolist():
        symbol, suffix = split_unit(unit)
        if symbol in ("", notation.unit) and suffix in factors:
            rows = text.numeric & (text.units == unit)
            if suffix and notation.suffixes in DEGREES:
                rows &= (values >= 0) & (values <= DEGREES[notation.suffixes])
            distinct, places = np.unique(values[rows], return_inverse=True)
            # In floats, 8.2 times a million is not 8,200,000.
            exact = [float(Decimal(repr(own)) * factors[suffix]) for own in distinct.tolist()]
            values[rows], known[rows] = np.array(exact)[places], True
    return values, known
