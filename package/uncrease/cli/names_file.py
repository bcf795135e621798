"""Reads the file of clusters' names that a page saves."""

import re
from pathlib import Path

from uncrease._tables.read import ReadOptions, read_file
from uncrease.cli.table_file import find

# A page writes an apostrophe before text that a spreadsheet would run as a formula.
GUARD = re.compile(r"^'(?=[=+\-@\t\r])")


def read_names(path: Path) -> list[str]:
    """Return a name for each cluster. One whose name is blank is called by its number."""
    try:
        file = read_file(path, ReadOptions(header="yes"))
        numbers, names = (
            ["" if cell is None else str(cell).strip() for cell in file.columns[at].to_pylist()]
            for at in (find(file.names, name, by_position=False) for name in ("cluster", "name"))
        )
        numbers = [number.removesuffix(".0") for number in numbers]
        if sorted(numbers) != sorted(map(str, range(len(numbers)))):
            raise ValueError(f"it must list each cluster once, from 0 to {len(numbers) - 1}")
    except ValueError as error:
        raise ValueError(f"--names {path}: {error}") from error
    by_number = dict(zip(map(int, numbers), names, strict=True))
    return [GUARD.sub("", by_number[at]) or str(at) for at in range(len(names))]
