"""Tells the user how a table's columns and cells were taken."""

from uncrease._tables.schema.cells import as_word
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.kinds import LEARNT, Reading


def describe(kinds: dict[str, str]) -> str:
    """Say in one line how each column was taken."""
    names: dict[str, list[str]] = {}
    for name, kind in kinds.items():
        names.setdefault(kind if kind in (*LEARNT, "label") else f"carried ({kind})", []).append(
            name
        )
    return "; ".join(f"{kind}: {listed(own)}" for kind, own in names.items())


def listed(names: list[str], most: int = 12) -> str:
    shown = ", ".join(" ".join(name.split()) for name in names[:most])
    return shown + f" and {len(names) - most:,} more" * (len(names) > most)


def notes_on_commas(table: Table, readings: dict[str, Reading]) -> list[str]:
    """Report decimal commas beside decimal points, since a cell like 20,22 may then be a list."""
    plain = {n: r for n, r in readings.items() if r.kind == "number" and r.form == "plain"}
    commas = [name for name, reading in plain.items() if reading.notation.decimal == ","]
    others = (r.numbers for name, r in plain.items() if name not in commas)
    if not commas or not any(own is not None and (own % 1 > 0).any() for own in others):
        return []
    return [
        f"the comma is taken as a decimal mark in {listed(commas)}, although other columns have"
        f" decimal points; pass {table.option('categories', commas)} if it separates a list"
    ]


def notes_on(table: Table, readings: dict[str, Reading]) -> list[str]:
    """Describe how cells were interpreted, where the user might not expect it."""
    notes, sentinels = notes_on_commas(table, readings), dict[float, list[str]]()
    for name, reading in readings.items():
        for value in reading.sentinels:
            sentinels.setdefault(value, []).append(name)
        if reading.kind == "number" and (others := reading.notation.other_units):
            notes.append(
                f"in {name}, the few cells in {listed([*others])} instead of"
                f" {reading.notation.unit} are taken as missing values"
            )
        if reading.kind == "category" and reading.levels and reading.levels.merged:
            pairs = [f"{word!r} as {first!r}" for word, first in reading.levels.merged]
            notes.append(f"in {name}, spellings are merged: {listed(pairs, 3)}")
    return notes + [
        f"{as_word(value)} is taken as a missing value in {listed(names)};"
        f" pass {table.option('sentinels', False)} if it is a true one"
        for value, names in sentinels.items()
    ]
