"""What the words in a table stand for."""

import re
import unicodedata

# In lower case. Among categories, a dash or "none" may be an answer.
GAPS = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"])
NUMBER_GAPS = GAPS | {"none", "-", "."}

THINGS = "sample|subject|patient|participant|user|customer|row|record|item|case|cell|gene|image|uu"
ID_NAME = re.compile(
    rf"(?i:(.*[ _.-]|{THINGS})?id|index|idx|name|sample|no\.|nr\.?|#|unnamed: 0)|.*[a-z]I[dD]"
)
NUMBER = re.compile(r"[-+−]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+−]?[0-9]+)?")
CODE = re.compile(r"0[0-9]+")  # padded with zeros, as no number is
DATE = re.compile(
    r"(\d{1,4}[-/. ](\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{1,4}|[A-Za-z]{3,9} \d{1,2}, \d{4})([ T].*)?"
    r"|\d{1,2}:\d\d(:\d\d.*)?"
)


def composed(word: str) -> str:
    """Write an accent in one way, of the two that look the same."""
    return unicodedata.normalize("NFC", word)


def folded(word: str) -> str:
    """Give what is left of a word without its case, its width and a full stop."""
    return unicodedata.normalize("NFKC", word).casefold().removesuffix(".")


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None
