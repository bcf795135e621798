"""The character between the cells of delimited text."""

import re

from uncrease._tables.patterns import is_number
from uncrease._tables.read.row_sample import usual

COMMENT_MARKS = ("#", "%")
NAMED_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " "}


def plain_lines(head: str, footer: int) -> list[str]:
    """Return the lines without what may hide separators: quoted text, comments and a footer."""
    # The pattern begins with the quote itself, which lets the search skip ahead to it.
    unquoted = re.sub(r'"(?<![^\s,;|]")[^"]*(?:""[^"]*)*"(?![^\s,;|])', "_", head)
    lines = [line for line in unquoted.replace("\r", "\n").split("\n") if line.strip()]
    lines = lines[: max(len(lines) - footer, 1)] or [""]
    return [line for line in lines if not line.startswith(COMMENT_MARKS)] or lines


def has_spaced_numbers(cell: str) -> bool:
    """Return whether a cell holds several numbers, and not a date or digits grouped in threes."""
    words = cell.split()
    grouped = all(len(re.split("[.,]", word)[0]) == 3 for word in words[1:])
    return not grouped and sum(map(is_number, words)) >= min(len(words), 3)


def detect_separator(lines: list[str]) -> str:
    """Choose the separator whose count per line is the most consistent.

    It must occur on most lines. In a tie the comma comes last, since numbers contain commas too.
    """
    counts = {mark: [line.count(mark) for line in lines] for mark in "\t;|,"}
    marks = [mark for mark in counts if usual([min(count, 1) for count in counts[mark]])]
    if not marks:
        words = [line.split() for line in lines]
        spaced = usual(list(map(len, words))) > 1 and any(any(map(is_number, w)) for w in words)
        return " " if spaced else ","
    mark = max(marks, key=lambda mark: counts[mark].count(usual(counts[mark])))
    one_tab = mark == "\t" and usual(counts[mark]) == 1
    if one_tab and usual([any(map(has_spaced_numbers, line.split(mark))) for line in lines]):
        raise ValueError(
            "its lines have one tab, and numbers with spaces between them: pass --sep space if"
            " those are columns, or else --sep tab"
        )
    return mark


def choose_separator(lines: list[str], given: str | None) -> str:
    separator = NAMED_SEPARATORS.get(given, given) if given else detect_separator(lines)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise ValueError(f"--sep {separator} must be one ASCII character, 'tab' or 'space'")
    return separator
