"""What the first rows of a text table say about it: separator, title and header.

Where they allow two readings, this stops and names the option that decides.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from uncrease._tables.words import ID_NAME, NUMBER_GAPS, THINGS, is_number

COMMENT_MARKS = ("#", "%")


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and padded to the widest row
    width: int  # as written

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def usual(counts: list[int]) -> int:
    """Give the commonest count, and of equally common ones the latest: titles come first."""
    return Counter(reversed(counts)).most_common(1)[0][0]


def plain_lines(head: str) -> list[str]:
    """Give the lines without what may hide separators: quoted text, and comments."""
    unquoted = re.sub(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"(?![^\s,;|])', "_", head)
    lines = [line for line in re.split("[\r\n]", unquoted) if line.strip()] or [""]
    uncommented = [line for line in lines if not line.startswith(COMMENT_MARKS)]
    return uncommented or lines


def detect_separator(lines: list[str]) -> str:
    """Take the mark that the most lines hold equally often, of those that most lines hold.

    Commas lose a tie, since numbers hold them too.
    """
    counts = {mark: [line.count(mark) for line in lines] for mark in "\t;|,"}
    marks = [mark for mark in counts if usual([min(count, 1) for count in counts[mark]])]
    if marks:
        return max(marks, key=lambda mark: counts[mark].count(usual(counts[mark])))
    words = [line.split() for line in lines]
    spaced = usual(list(map(len, words))) > 1 and any(any(map(is_number, own)) for own in words)
    return " " if spaced else ","


def count_titles(rows: list[Row]) -> int:
    """Count the leading rows of text that are too narrow to belong to the table."""
    width = usual([len(row.filled) for row in rows])
    numeric = any(is_number(cell) for row in rows for cell in row.filled)
    for count, (row, following) in enumerate(pairwise(rows)):
        filled, before_header = row.filled, not any(map(is_number, following.filled))
        if all(map(is_number, filled)):
            return count
        if width == 1:  # only the last text before the numbers is a header
            is_title = len(filled) == 1 and before_header and is_number(rows[-1].filled[0])
        else:
            lacks_index = len(filled) == width - 1 and not row.cells[0]
            narrow = len(filled) < width and (len(filled) == 1 or (before_header and numeric))
            is_title = (narrow and not lacks_index) or (filled[0][:2] == "# " and before_header)
        if not is_title:
            return count
    return len(rows) - 1


def as_number(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-"))


def is_unlike(values: list[float], below: list[list[float]]) -> bool:
    """Tell whether most of a row's numbers lie far from their columns, or alone are whole."""
    apart = sum(
        not 2 * min(others) - max(others) <= value <= 2 * max(others) - min(others)
        for value, others in zip(values, below, strict=True)
    )
    whole = all(map(float.is_integer, values)) and len(set(values)) == len(values) > 1
    fractions = [not other.is_integer() for others in below for other in others]
    return 2 * apart > len(values) or (whole and 4 * sum(fractions) > 3 * len(fractions))


def is_scale(values: list[float], after_text: bool) -> bool:
    """Tell whether numbers run as years, wavelengths or the hours of an experiment do."""
    steps = [b - a for a, b in pairwise(values)]
    if not steps or not (min(steps) > 0 or max(steps) < 0):
        return False
    even = max(steps) - min(steps) <= 1e-3 * abs(steps[0])
    hours = after_text and steps[0] > 0 and all(map(float.is_integer, values))
    return values == list(range(len(values))) or (len(steps) > 1 and (even or hours))


def detect_header(rows: list[Row], after_title: bool) -> bool:
    first, rest = rows[0], rows[1:]
    values, below, words, recurring = [], [], 0, 0
    for column, cell in enumerate(first.cells):
        others = [row.cells[column] for row in rest if row.cells[column].lower() not in NUMBER_GAPS]
        numbers = [as_number(other) for other in others if is_number(other)]
        if is_number(cell) and (numbers or not others):
            values.append(as_number(cell))
            below.append(numbers or values[-1:])
        elif cell.lower() not in NUMBER_GAPS:
            words += 2 * len(numbers) > len(others)
            recurring += cell in others
    if not first.cells[0] and first.filled == list(map(str, range(len(first.filled)))):
        return True  # as pandas writes a frame without names
    named = bool(ID_NAME.fullmatch(first.cells[0]) or re.fullmatch(THINGS, first.cells[0], re.I))
    gaps = all(cell.lower() in NUMBER_GAPS for cell in first.cells)
    if not values and not gaps and (words or 2 * recurring <= len(first.filled)):
        return True
    unlike = bool(values) and is_unlike(values, below)
    if words > len(values) or (named and (words or (unlike and values == sorted(set(values))))):
        return True
    scale = bool(rest) and is_scale(values, after_text=not is_number(first.cells[0]))
    odd = unlike and (len(rest) > 4 or all(map(float.is_integer, values)))
    if after_title or named or words or not values or scale or odd:
        raise ValueError(
            f"line {first.line} ({', '.join(first.filled[:4])}) could be column names or data: pass"
            " --header yes or --header no, and --sep if the columns are split wrongly"
        )
    return False


def column_names(header: Row, rows: list[Row]) -> list[str]:
    """Shift a header that leaves out the row names, as R writes it."""
    names, width = header.cells, len(header.filled)
    short = all(names[:width]) and header.width == width < len(names)
    shifted = short and all(row.cells[0] and row.width > width for row in rows)
    return ["", *names[:-1]] if shifted and any(row.cells[width] for row in rows) else names


def names_in_comment(comment: Row, width: int, separator: str, said: bool) -> list[str] | None:
    """Read a comment as a header, as NumPy writes one, if it has a name for each column.

    Unless a header is `said` to be there, those must be words.
    """
    cells = list(comment.cells)
    if separator == " " and cells[0] in COMMENT_MARKS:
        cells = [*cells[1:], ""]
    cells[0] = re.sub("^# *(?=[^ ])", "", cells[0])
    fits = (
        all(cells[:width]) and not any(cells[width:]) and (said or not any(map(is_number, cells)))
    )
    return cells if fits else None
