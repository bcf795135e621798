"""Detects rows of totals or means in a file, which would otherwise be learnt as data."""

import math
from collections.abc import Callable

import numpy as np

from uncrease._tables.schema.cells import Cells
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.notation import matches
from uncrease_ref import Floats

TOTAL, MEAN = "(?:grand total|total|subtotal|sum)", "(?:mean|average)"
ROUNDING = 0.05  # standard deviations, by which a row that is named a total or a mean may be off
SUM_ROUNDING = 0.002  # the share by which the sum of rounded numbers may differ from their total
LAST_ROWS = 3  # a total may have a mean and a count below it
FEWEST_TERMS = 3  # one number is often the sum of two others, as in 1, 2, 3
# A row is a total if the estimated chance that data would match the sums as well is below this.
COINCIDENCE = 0.002


def resolution(values: Floats) -> float:
    """Return the largest step of which all values are multiples, to nine significant digits."""
    largest = abs(values).max()
    unit = 10.0 ** max(math.floor(math.log10(largest)) - 8, -300)
    return float(np.gcd.reduce(np.rint(values / unit).astype(np.int64)) * unit)


def is_outside(value: float, values: Floats) -> bool:
    return not values.min() <= value <= values.max()


@np.errstate(over="ignore", invalid="ignore")
def is_sum_of_rows_above(columns: list[Floats], row: int) -> bool:
    """Return whether a row's numbers match the sums of those above too well to be data.

    One sum at least must lie outside the other values of its column. A rate or a mean lies among
    them, so such a cell counts neither way. A cell outside them that is no sum counts against.
    """
    chances, others, stands_out = [], [], False
    for column in columns:
        value, above = float(column[row]), column[:row]
        if not math.isfinite(total := float(above.sum())):
            above = above[np.isfinite(above)]
            total = float(above.sum())
        if not math.isfinite(value) or not len(above):
            continue
        error, size = abs(value - total), abs(value)
        if not error < SUM_ROUNDING * size:
            others.append((value, above))
        elif np.count_nonzero(above) >= FEWEST_TERMS:
            chances.append(min(1, (2 * error + resolution(above)) / size))
            stands_out |= is_outside(value, above)
    if not stands_out or len(chances) < sum(is_outside(*own) for own in others):
        return False
    # Any of the columns might have matched, but only one row in so many is the largest.
    choices = math.log(math.comb(len(columns), len(chances))) - math.log(row)
    return sum(map(math.log, chances)) + choices < math.log(COINCIDENCE)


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


def named_totals(cells: Cells, columns: list[Floats]) -> list[int]:
    """Return the first row that a column of text calls a total, and the one that it calls a mean.

    "Total" may also be a level, or the name of a company. So it counts only in the last row, where
    the row's numbers are sums, or in a column of ids that has it at either end or several times.
    """
    text, count = cells.text, len(cells)
    rows = np.flatnonzero(matches(text, f"(?i:(?:{TOTAL}|{MEAN})s?:?)"))
    is_total = matches(text[rows], f"(?i:{TOTAL}s?:?)") if len(rows) else np.zeros(0, np.bool_)
    totals, means, found = rows[is_total], rows[~is_total], []
    if 0 < len(totals) < count / 2:
        first = int(totals[0])
        is_placed = len(totals) > 1 or first == 0 or first >= count - LAST_ROWS
        if (
            first == count - 1
            or (is_placed and 2 * text.n_unique() > count)
            or sums_up(columns, totals[-1], mean=False)
            or is_sum_of_rows_above(columns, first)
        ):
            found.append(first)
    if len(means) == 1 and sums_up(columns, means[0], mean=True):
        found.append(int(means[0]))
    return found


def refuse_totals(
    table: Table, labels: list[Cells], columns: list[Floats], rows_from: Callable[[int], int]
) -> None:
    """Raise an error if the numbers or one of the columns of text show a row to be a total.

    `rows_from` gives the value of --skip-footer that drops a row and all after it.
    """
    last_rows = range(len(table))[-LAST_ROWS:]
    summed = [row for row in last_rows if is_sum_of_rows_above(columns, row)]
    named = [row for cells in labels for row in named_totals(cells, columns)]
    if not summed and not named:
        return
    row = min(summed + named)
    reason = ", since it holds the sums of the rows above it" * (row in summed)
    drop = f"pass --skip-footer {rows_from(row)}" if row in last_rows else "remove it"
    keep = ["rename it"] * (row in named) + ["move it above the other rows"] * (row in summed)
    raise ValueError(
        f"{table.place(row)} looks like a row of totals{reason}; {drop}, or"
        f" {' and '.join(keep)} if it is data"
    )
