"""What the first rows of a text table say about it: separator, title, header, ids, decimal mark.

Where they allow two readings, this stops and names the option that decides.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+−]?\d+)?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|index|name|sample|unnamed: 0)|.*[a-z]I[dD]")


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def usual(counts: list[int]) -> int:
    """Give the commonest count, and of equally common ones the latest: titles come first."""
    return Counter(reversed(counts)).most_common(1)[0][0]


def detect_separator(head: str) -> str:
    """Take the first mark that most lines hold. Commas come late, since numbers hold them too."""
    lines = [line for line in re.sub(r'"[^"]*"', "_", head).splitlines() if line.strip()]
    for mark in "\t;|,":
        if lines and usual([min(line.count(mark), 1) for line in lines]):
            return mark
    return r"\s+" if lines and usual([len(line.split()) for line in lines]) > 1 else ","


def count_titles(rows: list[Row]) -> int:
    """Count the leading rows of text that are too narrow to belong to the table."""
    width = usual([len(row.filled) for row in rows])
    for count, (row, following) in enumerate(pairwise(rows)):
        filled = row.filled
        if all(map(is_number, filled)):
            return count
        if width == 1:  # only the last text before the numbers is a header
            is_title = not any(map(is_number, following.filled))
        else:
            unnamed_index = not row.cells[0] and len(filled) == width - 1
            before_header = not any(map(is_number, following.filled))
            narrow = len(filled) < width and (len(filled) == 1 or before_header)
            is_title = (narrow and not unnamed_index) or (filled[0][0] == "#" and before_header)
        if not is_title:
            return count
    return len(rows) - 1


def detect_header(rows: list[Row], after_title: bool) -> bool:
    first, rest = rows[0], rows[1:]
    numeric = [
        column
        for column in range(len(first.cells))
        if not rest or any(is_number(row.cells[column]) for row in rest)
    ]
    numbers = [first.cells[column] for column in numeric if is_number(first.cells[column])]
    names_ids = any(ID_NAME.fullmatch(cell) and "id" in cell.lower() for cell in first.filled)
    if not numbers or names_ids or ID_NAME.fullmatch(first.cells[0]):
        return True
    whole = len(numbers) > 1 and all(number.isdigit() for number in numbers)
    counts = whole and all(int(a) < int(b) for a, b in pairwise(numbers))
    if counts and not first.cells[0] and int(numbers[0]) == 0:
        return True  # as pandas writes a frame without names
    fractions = any(not row.cells[column].isdigit() for row in rest for column in numeric)
    if after_title or (counts and fractions):
        raise ValueError(
            f"line {first.line} ({', '.join(first.filled[:4])}) could be column names or data: pass"
            " --header yes or --header no, and --sep if the columns are split wrongly"
        )
    return False


def detect_ids(names: list[str], rows: list[Row]) -> list[int]:
    """Find the columns named like an id, and a first column that is unnamed or holds words."""
    first = [row.cells[0] for row in rows]
    words = sum(cell[:1].isalpha() for cell in first)
    holds_words = 2 * words > len(first) and not any(map(is_number, first))
    unnamed = any(names) and not names[0] and any(first)
    return [
        column
        for column, name in enumerate(names)
        if ID_NAME.fullmatch(name) or (column == 0 and (holds_words or unnamed))
    ]


def detect_decimal(rows: list[Row], columns: list[int], separator: str) -> str:
    cells = [(row.line, row.cells[c]) for row in rows for c in columns if is_number(row.cells[c])]
    marked = [(line, cell) for line, cell in cells if "." in cell or "," in cell]
    certain = [cell for _, cell in marked if not THOUSANDS.fullmatch(cell)]
    if certain:
        return "," if 2 * sum("," in cell for cell in certain) > len(certain) else "."
    for line, cell in marked:
        if "," in cell or separator == ";":
            raise ValueError(
                f"line {line}: {cell} could have a decimal mark or a thousands separator; pass"
                " --decimal, or save the numbers without thousands separators"
            )
    return "."
