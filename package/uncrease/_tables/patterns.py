"""Patterns for missing values, id columns and numbers, shared by the readers and the schema."""

import re
import unicodedata

SPREADSHEET_ERRORS = (
    "#n/a",
    "#div/0!",
    "#value!",
    "#ref!",
    "#name?",
    "#num!",
    "#null!",
    "#spill!",
    "#calc!",
)
# The marks of a missing value, in lower case. Among categories, a dash or "none" may be an answer.
MISSING_MARKS = frozenset(["", "na", "n/a", "<na>", "nan", "null", "?", *SPREADSHEET_ERRORS])
NUMBER_MISSING_MARKS = MISSING_MARKS | {"none", "-", "."}
UNUSUAL_MISSING_MARKS = frozenset(["?", "none", "-", "."])  # these could mean something else

THINGS = "sample|subject|patient|participant|user|customer|row|record|item|case|cell|gene|image"
# A column with such a name is an id, unless it holds floats or a few values that repeat.
ID_NAME = re.compile(
    rf"(?i:(.*[ _.-]|{THINGS})?(id|uid|uuid|guid)|({THINGS}|serial)[ _.-]?(no|nr|num|number)"
    r"|index|idx|name|sample|rownames?|no\.|nr\.?|#|unnamed: 0(\.[0-9]+)?)|.*[a-z]I[dD]"
)
NUMBER = re.compile(r"[-+−]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+−]?[0-9]+)?")

# A number with what may surround it: signs, accounting brackets, a currency and a unit. These
# patterns keep to what the regular expressions of Python, Arrow and polars have in common.
SPACES = " \xa0\u202f"
CURRENCY = "(?:[A-Z]{0,2}[$]|[€£¥₹₩₽₺₪฿])"
LETTER = "A-Za-zµμΩ°"
UNIT = f"(?:[%‰]|[kKM]?{CURRENCY}|°[{SPACES}][NSEW]|[{LETTER}][{LETTER}/²³]{{0,9}})"
BEFORE = f"[(]?[-+−]?(?:{CURRENCY}[{SPACES}]?)?[(]?[-+−]?"
AFTER = f"[)]?(?:[{SPACES}]?{UNIT})?[)]?"
TRAILING_MINUS = "(?:[0-9][0-9.,'’]*)?[0-9]-"  # as accounting programs write -3.3
EXPONENT = "(?:[eE][-+−]?[0-9]+)?"
QUANTITY = re.compile(
    f"{BEFORE}[.,]?[0-9]+(?:[.,'’{SPACES}][0-9]+)*[.,]?{EXPONENT}{AFTER}|{TRAILING_MINUS}"
)


def composed(word: str) -> str:
    """Normalise to Unicode NFC, so that composed and decomposed accents are equal."""
    return unicodedata.normalize("NFC", word)


def folded(word: str) -> str:
    """Normalise a word's case and character width, and drop a final full stop."""
    return unicodedata.normalize("NFKC", word).casefold().removesuffix(".")


def is_number(cell: str) -> bool:
    """Return whether a cell is a number without a unit, with either decimal mark."""
    return NUMBER.fullmatch(cell) is not None


def is_quantity(cell: str) -> bool:
    """Return whether a cell may be a number, such as 1,097.25, $62.10, (0.01), 45% or 12 kg."""
    return QUANTITY.fullmatch(cell) is not None


def as_float(word: str) -> float:
    """Parse a number with a decimal point, or return NaN. Unlike float(), this rejects 18_24."""
    return float(word.replace("−", "-")) if is_number(word) and "," not in word else float("nan")
