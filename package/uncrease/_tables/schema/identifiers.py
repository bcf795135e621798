"""Tells ids from measurements and categories.

A name alone never makes an id: floats are measurements, and a few values that repeat are groups.
"""

import re

import numpy as np

from uncrease._tables.patterns import ID_NAME, THINGS
from uncrease._tables.schema.cells import FEW, Cells, has_fractions
from uncrease._tables.schema.notation import matches
from uncrease_ref import Floats

POSTAL_NAME = re.compile(r"(?i)(.*[ _.-])?(zip|zip5|plz|fips|(zip|post|postal)[ _.-]?code)")
NUMBERED = f"{THINGS}|account|order|invoice|ticket|policy|card|member|employee|part|tracking|phone"
# Such a name may belong to a measurement too, so nearly all its values must also differ. A "number"
# is as often a count, as in copy_number, so it needs the name of a thing that is numbered.
WORDS_IN_ID = "aid|acid|valid|lipid|fluid|grid|covid|solid|liquid|humid|bid|mid"  # ordinary words
KEY_NAME = re.compile(
    rf"""(?ix:
        (.*[\W_])? (no|key|code|ref|account|phone|({NUMBERED})[\W_]?(num|number)) \W*
        | .* (nummer|numero|número|numéro|nr) \W* | num | number
        | cod(?!e|on|ing)\w{{2,}} | code[\W_]?(client|{NUMBERED})
        | id[\W_].+ | (?!.*({WORDS_IN_ID})$).+id
    )|.*[a-z](No|Key|Code|Ref)|(id|ID|Id)[A-Z][a-z].*"""
)
COUNTER_NAME = re.compile(
    rf"(?i)(id|{NUMBERED}|obs|observation|person|individual|student|respondent)[\W_]?(num|number)?"
)
NEARLY_ALL = 0.9
LONG_NUMBER = 1e15  # Integers this large are ids, since no count has 16 digits.


def is_named_like_an_id(name: str) -> bool:
    return bool(ID_NAME.fullmatch(name) or POSTAL_NAME.fullmatch(name))


def identifies_rows(cells: Cells, values: Floats) -> bool:
    """Return whether numbers are keys or row numbers, whatever the order of the rows."""
    if has_fractions(values) or not len(known := values[~np.isnan(values)]):
        return False
    if known.min() >= LONG_NUMBER and not cells.series.dtype.is_float():
        return bool(matches(cells.text, "[0-9]*").all())
    if KEY_NAME.fullmatch(cells.name):
        return len(np.unique(known)) >= NEARLY_ALL * len(known)
    # Ranks, years and ages are consecutive numbers too, so a row number needs a name or the 0.
    if known.min() != 0 and not COUNTER_NAME.fullmatch(cells.name):
        return False
    is_run = len(known) == len(values) >= FEW and np.ptp(known) == len(known) - 1
    return bool(is_run and len(np.unique(known)) == len(known))
