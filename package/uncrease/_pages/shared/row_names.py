"""The names that a report gives to rows, which must not reveal a column that it does not show."""

from collections.abc import Collection
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from uncrease._tables.schema.cells import Cells, as_word
from uncrease._tables.schema.frames import Table
from uncrease_ref import Indices

SAMPLE = 50  # rows, which tell a copy of a column from other values


def is_copy(values: Any, columns: list[Cells]) -> bool:
    """Return whether most of the values of an index are those of one of the columns."""
    for cells in columns:
        known = np.flatnonzero(~cells.series.is_null().to_numpy())
        rows = known[:: 1 + len(known) // SAMPLE]
        pairs = zip(values[rows].tolist(), cells.series[rows].to_list(), strict=True)
        if 2 * sum(as_word(own) == as_word(cell) for own, cell in pairs) > len(rows):
            return True
    return False


class RowNames:
    """The frame's index, without any level that has the name or the values of a hidden column."""

    def __init__(self, table: Table, names: Collection[str], hidden: list[Cells]) -> None:
        """`names` are those of the hidden columns, which need not all be at hand."""
        self.table, self.index = table, nw.maybe_get_index(table.frame)
        self.levels: list[Any] | None = None  # those that are shown, unless all of them are
        if self.index is None:
            return
        levels = [self.index.get_level_values(at) for at in range(self.index.nlevels)]
        if np.array_equal(self.index, np.arange(len(table))):
            hidden = []  # positions reveal nothing
        shown = [own for own in levels if str(own.name) not in names and not is_copy(own, hidden)]
        self.levels = shown if len(shown) < len(levels) else None

    def of(self, rows: Indices) -> tuple[str, list[Any]]:
        """Return a heading, and the names of these rows."""
        if self.levels is None:
            return self.table.names_of_rows(rows)
        if not self.levels:
            return "position", rows.tolist()
        names = zip(*(own[rows] for own in self.levels), strict=True)
        return "index", [", ".join(map(as_word, own)) for own in names]
