"""Numbers that are written as text: their decimal mark, grouped digits, signs and unit."""

import re
from contextlib import suppress
from itertools import islice
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from uncrease._tables import patterns
from uncrease._tables.schema.caching import cached_property
from uncrease._tables.schema.cells import FEW, Cells, has_fractions
from uncrease_ref import Floats, Mask

BARE = "[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?"
CHOICE = "(?:1[0-9]|[1-9])"  # the number of an answer to a multiple-choice question
HEAD = 100  # This many cells are checked first, where a single cell can decide the result.
FULL_WIDTH = {0xFEE0 + code: code for code in range(ord("!"), ord("~") + 1)}


def digits_with(mark: str) -> str:
    """Return the pattern of an unsigned number, which may be grouped in threes or as in India."""
    group = f"[{'.,'.replace(mark, '')}'’{patterns.SPACES}]"
    whole = f"[0-9]*|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+"
    whole += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" * (mark == ".")
    return f"(?:{whole})(?:[{mark}][0-9]*)?{patterns.EXPONENT}"


GROUPED = "[-+]?" + digits_with(",")  # such as 1.234, where the point may group digits


def matches(text: nw.Series[Any], pattern: str) -> Mask:
    return np.asarray(text.str.contains(f"^(?:{pattern})$").to_numpy(), np.bool_)


def floats_of(text: nw.Series[Any]) -> Floats:
    return np.asarray(text.cast(nw.Float64).to_numpy(), np.float64)


def finite_numbers(column: Any, may_be_empty: bool = False) -> Floats | None:
    """Cast a column of Arrow's strings. Return None unless each cell is a finite number or null."""
    if len(column) > 10 * HEAD and finite_numbers(column[:HEAD], may_be_empty) is None:
        return None  # a cast that fails still reads the whole column
    if may_be_empty:
        from pyarrow import compute as pc

        column = pc.if_else(pc.equal(column, ""), None, column)
    with suppress(ValueError):
        values: Floats = column.cast("float64").to_numpy()
        if np.count_nonzero(np.isfinite(values)) + column.null_count == len(values):
            return values
    return None


class NumberText:
    """A text column, parsed as numbers where possible. Each property is computed on first use."""

    def __init__(self, cells: Cells, missing_words: frozenset[str]) -> None:
        self.cells, self.missing_words = cells, missing_words
        self.converted: dict[str, Floats] = {}

    @cached_property
    def text(self) -> nw.Series[Any]:
        """The cells, with full-width digits and signs replaced by the usual ones."""
        text = self.cells.text
        if self.as_stored is not None or not text.str.contains("[\uff01-\uff5e]").any():
            return text
        words = [word.translate(FULL_WIDTH) for word in text.to_list()]
        return nw.new_series(text.name, words, nw.String, backend=text.implementation)

    def where(self, mask: Mask) -> nw.Series[Any]:
        return self.text if mask.all() else self.text[np.flatnonzero(mask)]

    @cached_property
    def as_stored(self) -> Floats | None:
        """The numbers, if Arrow can cast all cells but the empty ones.

        pandas is not used, as it accepts 18_24.
        """
        if not self.cells.series.implementation.is_pyarrow() or self.cells.dtype != nw.String:
            return None
        column = self.cells.series.to_native()  # narwhals would slow down a wide table
        values = None if column.null_count else finite_numbers(column)
        # The user's own marks of missing values may be numbers, which a cast would not notice.
        if values is None and self.missing_words == patterns.NUMBER_MISSING_MARKS:
            return finite_numbers(column, may_be_empty=True)
        return values

    @cached_property
    def known(self) -> Mask:
        """Which cells are not missing values."""
        if self.as_stored is not None:
            return ~np.isnan(self.as_stored)
        return ~self.text.str.to_lowercase().is_in(list(self.missing_words)).to_numpy()

    @cached_property
    def bare(self) -> Floats | None:
        """The numbers, if none has a decimal comma, a thousands separator or a unit."""
        if self.as_stored is not None or not matches(self.where(self.known), BARE).all():
            return self.as_stored
        values = np.full(len(self.cells), np.nan)
        values[self.known] = floats_of(self.where(self.known))
        return values

    @cached_property
    def fits(self) -> dict[str, Mask]:
        """For each decimal mark, the cells that are numbers with it."""
        quantities = self.known & matches(self.text, patterns.QUANTITY.pattern)
        forms = {
            mark: f"{patterns.BEFORE}{digits_with(mark)}(?:{patterns.AFTER}|-)" for mark in ".,"
        }
        return {
            mark: quantities & matches(self.text, p) if quantities.any() else quantities
            for mark, p in forms.items()
        }

    @cached_property
    def numeric(self) -> Mask:
        return self.known if self.bare is not None else self.fits["."] | self.fits[","]

    @property
    def is_mostly_numbers(self) -> bool:
        return bool(0 < np.count_nonzero(self.known) <= 2 * np.count_nonzero(self.numeric))

    @property
    def has_only_measurements(self) -> bool:
        """Whether every cell is a plain number, and some have a fraction."""
        if self.bare is not None:
            return has_fractions(self.bare)
        numbers = self.where(self.known)
        return bool(matches(numbers, patterns.NUMBER.pattern).all() and self.marks == ",")

    @property
    def has_few_values(self) -> bool:
        """Whether there are few distinct cells, which on average occur twice or more."""
        if self.cells.series[:HEAD].n_unique() > 2 * FEW:  # which saves a pass over an id
            return False
        count = self.where(self.known).n_unique()
        return bool(count <= FEW and 2 * count <= self.known.sum())

    @cached_property
    def has_trailing_minus(self) -> Mask:
        if self.bare is not None:
            return np.zeros(len(self.cells), np.bool_)
        return matches(self.text, patterns.TRAILING_MINUS)

    @cached_property
    def marks(self) -> str:
        """The decimal mark that the cells show; ".," if both fit, and "" if none is needed."""
        if self.bare is not None:
            for cell in (str(own).strip() for own in islice(self.cells.series, HEAD)):
                if "." in cell and re.fullmatch(BARE, cell) and not re.fullmatch(GROUPED, cell):
                    return "."
            text = self.where(self.known)
            if not (pointed := text.str.contains(".", literal=True).to_numpy()).any():
                return ""
            return "." if (pointed & ~matches(text, GROUPED)).any() else ".,"
        points, commas = (int(self.fits[mark].sum()) for mark in ".,")
        if (self.fits["."] != self.fits[","]).any():
            return "." if points >= commas else ","
        return ".," * bool(matches(self.where(self.numeric), ".*[.,].*").any())

    @cached_property
    def lists_choices(self) -> bool:
        """Whether the cells could be answers such as 1,3 to a multiple-choice question."""
        if (
            self.bare is not None
            or not matches(self.where(self.known), f"{CHOICE}(?:,{CHOICE})*").all()
        ):
            return False
        answers = [cell.split(",") for cell in self.where(self.known).unique().to_list()]
        return all(len(set(answer)) == len(answer) for answer in answers)

    @cached_property
    def has_padded_codes(self) -> bool:
        """Whether some whole number is padded with zeros, which suggests a code."""
        if self.bare is not None and has_fractions(self.bare[:HEAD]):
            return False
        padded = matches(self.text, "0[0-9]+").any()
        return bool(padded and matches(self.where(self.numeric), "[0-9]+").all())

    @cached_property
    def units(self) -> NDArray[np.str_]:
        """Each cell's currency or unit: what is left without its digits and signs."""
        if (
            self.bare is not None
            or matches(self.where(self.numeric), patterns.NUMBER.pattern).all()
        ):
            return np.zeros(len(self.cells), "U1")
        digits = f"[.,]?[0-9][0-9.,'’]*{patterns.EXPONENT}|[-+−(){patterns.SPACES}]"
        rest = Cells("", self.text.str.replace_all(digits, ""))
        return np.asarray(rest.mapped([unit[:20] for unit in rest.distinct[0]], ""))

    def values(self, mark: str) -> Floats:
        """Return the numbers with this decimal mark, and NaN for all other cells."""
        if self.bare is not None and (mark == "." or not self.marks):
            return self.bare
        if mark not in self.converted:
            self.converted[mark] = np.full(len(self.cells), np.nan)
            if self.fits[mark].any():
                self.converted[mark][self.fits[mark]] = convert(self.where(self.fits[mark]), mark)
        return self.converted[mark]


def convert(text: nw.Series[Any], mark: str) -> Floats:
    """Parse text in which every cell is a number with this decimal mark."""
    digits = text.str.replace_all(f"^{patterns.BEFORE}|(?:{patterns.AFTER}|-)$", "")
    digits = digits.str.replace_all(f"[^0-9eE+−{mark}-]", "")
    digits = digits.str.replace_all(",", ".", literal=True).str.replace_all("−", "-", literal=True)
    return np.where(matches(text, "[^0-9]*[-−(].*|.*-"), -1, 1) * floats_of(digits)
