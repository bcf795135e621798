"""What the first rows of a text table say about it: separator, title, header, ids, decimal mark.

Where they allow two readings, this stops and names the option that decides.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+−]?\d+)?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([.,'’ \xa0\u202f])\d{3}(?:\1\d{3})*((?!\1)[.,]\d*)?")
THINGS = "sample|subject|patient|participant|user|customer|row|record|item|case|cell|gene|image|uu"
ID_NAME = re.compile(
    rf"(?i:(.*[ _.-]|{THINGS})?id|index|idx|name|sample|no\.|nr\.?|#|unnamed: 0)|.*[a-z]I[dD]"
)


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
    """Take the mark that the most lines hold equally often, of those that most lines hold.

    Commas lose a tie, since numbers hold them too.
    """
    lines = [line for line in re.sub(r'"[^"]*"', "_", head).splitlines() if line.strip()] or [""]
    counts = {mark: [line.count(mark) for line in lines] for mark in "\t;|,"}
    marks = [mark for mark in counts if usual([min(count, 1) for count in counts[mark]])]
    if marks:
        return max(marks, key=lambda mark: counts[mark].count(usual(counts[mark])))
    return r"\s+" if usual([len(line.split()) for line in lines]) > 1 else ","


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


def as_number(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-"))


def looks_like_a_scale(first: Row, rest: list[Row], columns: list[int]) -> bool:
    """Tell whether a row of numbers could name its columns, as years and wavelengths do."""
    values = [as_number(first.cells[column]) for column in columns]
    steps = [b - a for a, b in pairwise(values)]
    if not rest or not steps or not (min(steps) > 0 or max(steps) < 0):
        return False
    below = [[as_number(r.cells[c]) for r in rest if is_number(r.cells[c])] for c in columns]
    apart = sum(
        not 2 * min(others) - max(others) <= value <= 2 * max(others) - min(others)
        for value, others in zip(values, below, strict=True)
    )
    even = len(steps) > 1 and max(steps) - min(steps) <= 1e-3 * abs(steps[0])
    return values == list(range(len(values))) or even or (len(rest) > 4 and 2 * apart > len(values))


def detect_header(rows: list[Row], after_title: bool) -> bool:
    first, rest = rows[0], rows[1:]
    numeric = [
        column
        for column, cell in enumerate(first.cells)
        if is_number(cell) and (not rest or any(is_number(row.cells[column]) for row in rest))
    ]
    names_ids = any(ID_NAME.fullmatch(cell) and "id" in cell.lower() for cell in first.filled)
    if not numeric or names_ids or ID_NAME.fullmatch(first.cells[0]):
        return True
    if not first.cells[0] and first.filled == list(map(str, range(len(first.filled)))):
        return True  # as pandas writes a frame without names
    if after_title or looks_like_a_scale(first, rest, numeric):
        raise ValueError(
            f"line {first.line} ({', '.join(first.filled[:4])}) could be column names or data: pass"
            " --header yes or --header no, and --sep if the columns are split wrongly"
        )
    return False


def column_names(header: Row, rows: list[Row]) -> list[str]:
    """Drop a comment mark, and shift a header that leaves out the row names, as R writes it."""
    names = [header.cells[0].removeprefix("# "), *header.cells[1:]]
    widths, filled = {len(row.filled) for row in rows}, len(header.filled)
    if names[0] == "#" and widths == {filled - 1}:
        return [*names[1:], ""]
    return ["", *names[:-1]] if widths == {filled + 1} and all(names[:filled]) else names


def detect_ids(names: list[str], rows: list[Row]) -> list[int]:
    """Find the columns named like an id, and a first column of words, codes or row names."""
    first = [row.cells[0] for row in rows]
    words = 2 * sum(cell[:1].isalpha() for cell in first) > len(first)
    codes = all(map(str.isdigit, first)) and any(len(cell) > 1 and cell[0] == "0" for cell in first)
    unnamed = any(names) and not names[0] and any(first)
    is_text = (words and not any(map(is_number, first))) or codes or unnamed
    return [c for c, name in enumerate(names) if ID_NAME.fullmatch(name) or (c == 0 and is_text)]


def groups_thousands(rows: list[Row], columns: list[int]) -> bool:
    """Tell whether some number, such as 1,400.25, has a mark that can only group its digits."""
    cells = (row.cells[column] for row in rows for column in columns)
    return any(GROUPED.fullmatch(cell) and not is_number(cell) for cell in cells)


def ungrouped(cell: str, decimal: str) -> str:
    match = GROUPED.fullmatch(cell)
    return cell.replace(match[1], "") if match and match[1] != decimal else cell


def detect_decimal(rows: list[Row], columns: list[int], separator: str) -> str:
    cells = [(row.line, row.cells[c]) for row in rows for c in columns if is_number(row.cells[c])]
    marked = [(line, cell) for line, cell in cells if "." in cell or "," in cell]
    certain = [cell for _, cell in marked if not THOUSANDS.fullmatch(cell)]
    grouped = (GROUPED.fullmatch(row.cells[column]) for row in rows for column in columns)
    certain += [match[2] for match in grouped if match and match[2]]
    if certain:
        return "," if 2 * sum("," in cell for cell in certain) > len(certain) else "."
    for line, cell in marked:
        if "," in cell or separator == ";":
            raise ValueError(
                f"line {line}: {cell} could have a decimal mark or a thousands separator; pass"
                " --decimal, or save the numbers without thousands separators"
            )
    return "."
