"""Detects rows of totals or means in a file, which would otherwise be learnt as data."""

import numpy as np

from uncrease._tables.schema.cells import Cells
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.notation import matches
from uncrease_ref import Floats

TOTAL, MEAN = "(?:grand total|total|subtotal|sum)", "(?:mean|average)"
ROUNDING = 0.05  # standard deviations, by which a sheet's rounded total may be off


def sums_up(columns: list[Floats], row: int, mean: bool) -> bool:
    """Return whether a row holds the sum or the mean of the others, in every column."""
    if not columns or len(columns[0]) < 4:
        return False
    values = np.column_stack(columns)
    others = np.ma.masked_invalid(np.delete(values, row, 0))
    with np.errstate(all="ignore"):
        errors = abs(values[row] - (others.mean(0) if mean else others.sum(0)))
        close = np.ma.masked_invalid(errors / others.std(0)).compressed() < ROUNDING
    return len(close) > 0 and bool(close.all())


def refuse_totals(table: Table, cells: Cells, columns: list[Floats]) -> None:
    """Raise an error if this column of text marks a row as a total or a mean.

    A word like "total" may also be a level. So it counts only in the last row, in a column of
    ids, or where the row's numbers match the sum or the mean of the others.
    """
    text, count = cells.text, len(cells)
    rows = np.flatnonzero(matches(text, f"(?i:(?:{TOTAL}|{MEAN})s?:?)"))
    is_total = matches(text[rows], f"(?i:{TOTAL}s?:?)") if len(rows) else np.zeros(0, np.bool_)
    totals, means, found = rows[is_total], rows[~is_total], []
    if 0 < len(totals) < count / 2:
        is_last_or_id = totals[0] == count - 1 or 2 * text.n_unique() > count
        found += [totals[0]] * bool(is_last_or_id or sums_up(columns, totals[-1], mean=False))
    if len(means) == 1 and sums_up(columns, means[0], mean=True):
        found.append(means[0])
    if not cells.word(count - 1) and sums_up(columns, -1, mean=False):
        found.append(count - 1)
    for row in map(int, found[:1]):
        way = f"pass --skip-footer {count - row}" if count - row <= 3 else "remove it"
        raise ValueError(
            f"{table.place(row)} looks like a row of totals; {way}, or rename it if it is data"
        )
