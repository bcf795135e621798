"""The groups of rows that a user asks to compare."""

from typing import Any

import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn
from uncrease._tables.map.formatting import shown
from uncrease._tables.map.profiled_columns import read_extra
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.frames import Table, as_labels
from uncrease_ref import Floats

UNNAMED = "group"


def read_groups(
    parameter: str, groups: Any, table: Table, declared: Declared
) -> tuple[CategoryColumn, Floats]:
    """Take a column's name, or a value for each row. Numbers and dates split at their median."""
    column, cells = read_extra(table, as_labels(groups, table, parameter), declared)
    name = column.name if column.name not in ("", "None") else UNNAMED
    values = np.unique(cells[~np.isnan(cells)])
    if not len(values):
        raise ValueError(f"{parameter} has only missing values")
    if isinstance(column, CategoryColumn):
        return column._replace(name=name), cells
    below = int(np.count_nonzero(values <= np.nanmedian(cells)))
    middle = values[min(below, len(values) - 1) - 1]
    levels = f"up to {shown(column, middle)}", f"beyond {shown(column, middle)}"
    return CategoryColumn(name, levels, 1.0), np.where(np.isnan(cells), np.nan, cells > middle)
