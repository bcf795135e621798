"""Vector columns: which of them a table is learnt from, and their numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncrease._tables.schema.cells import Cells
from uncrease._tables.schema.declared import ColumnOptions
from uncrease._tables.schema.frames import Table
from uncrease._tables.schema.refusals import BadCell


def chosen_vectors(table: Table, options: ColumnOptions) -> list[str]:
    """Return the vector columns to learn from: those that were asked for, or the only one."""
    names = [
        name
        for name, cells in table.columns.items()
        if name not in options.ignore
        and name not in options.categories
        and (options.columns is None or name in options.columns)
        and cells.storage == "vector"
    ]
    if asked := list(filter(options.asks_for, names)):
        return asked
    if len(names) > 1:
        raise ValueError(
            f"the table has the vector columns {names[:20]}; choose one, as with"
            f" {table.option('columns', names[:1])}"
        )
    return names


def read_vectors(table: Table, cells: Cells, width: int | None = None) -> NDArray[Any]:
    """Return a row of finite numbers for each cell, with NaN for what is missing.

    `width` is the length that the vectors had in a fit.
    """
    if (key := ("vectors", cells, width)) in table.parsed:
        return np.asarray(table.parsed[key])
    if (lists := cells.lists) is None:
        if len(rows := np.flatnonzero(~cells.series.is_null().to_numpy())):
            raise BadCell(table, cells, rows, "is not a list of numbers")
        return np.full((len(cells), width or 0), np.nan)
    width = width or lists.width
    if len(rows := lists.odd_rows(width)):
        raise BadCell(table, cells, rows, f"has {lists.lengths[rows[0]]} numbers, and not {width}")
    matrix = lists.matrix(width)
    if len(rows := np.flatnonzero(np.isinf(matrix).any(1))):
        raise BadCell(table, cells, rows, "holds an infinity")
    table.parsed[key] = table.parsed["vectors", cells, width] = matrix
    return matrix
