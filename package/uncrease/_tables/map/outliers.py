"""Decides which rows are outliers, and says why in words."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncrease._tables.encoder.columns import CategoryColumn, NumberColumn
from uncrease._tables.encoder.features import Coded, starts_of
from uncrease._tables.map.formatting import percent, shown
from uncrease._tables.map.placing import Placed
from uncrease._tables.map.possible_values import nearest_possible
from uncrease._tables.map.predictions import odd_cells
from uncrease._tables.schema.frames import Table
from uncrease_ref import Floats, Indices


def unlike_its_unit(model: Any, coded: Coded, placed: Placed, starts: Indices, row: int) -> str:
    """Name the cell that adds most to a row's distance from its best-matching unit."""
    at = placed.worst[row]
    column, cell = coded.columns[at], coded.cells[at][row]
    own = model.som_.prototypes_[placed.units[row], starts[at] : starts[at + 1]]
    if isinstance(column, CategoryColumn):
        usual = f"as in {percent(own[int(cell)] / column.height)} of similar rows"
    else:
        usual = f"where similar rows have {shown(column, column.decode(own[None])[0])}"
    return f"{column.name} is {shown(column, cell)}, {usual}"


class Outliers:
    """A row is an outlier for a new level, an odd number, or its distance from the map."""

    def __init__(self, model: Any, table: Table, coded: Coded, placed: Placed) -> None:
        self.model, self.table, self.coded, self.placed = model, table, coded, placed
        # How far each row is beyond its limit. Above 1 it is an outlier.
        self.excess: Floats = np.nan_to_num(placed.distances / model.outlier_distance_)
        self.unseen: dict[str, NDArray[np.bool_]] = {}
        self.odd, self.starts = None, starts_of(coded.columns)
        if (residuals := model.residuals_) is not None:
            rows = np.flatnonzero(placed.units >= 0)
            self.odd = odd_cells(residuals, coded, model.som_, model.hits_, placed.units, rows)
            self.excess = np.maximum(self.excess, self.odd.scores / residuals.limit)
            self.unseen = model.encoder_.unseen(table)
        self.flagged = np.logical_or.reduce([self.excess > 1, *self.unseen.values()])

    def reason(self, row: int) -> str:
        for name in (name for name, rows in self.unseen.items() if rows[row]):
            return f"{name} is {self.table.columns[name].word(row)}, which the map has never seen"
        if self.odd is None or self.odd.faults[row] <= self.model.residuals_.limit:
            return unlike_its_unit(self.model, self.coded, self.placed, self.starts, row)
        at, residuals = self.odd.columns[row], self.model.residuals_
        column, cell = self.coded.columns[at], self.coded.cells[at][row]
        assert isinstance(column, NumberColumn)
        estimate = column.decode(self.odd.expected[row].reshape(1, 1))
        [usual] = nearest_possible(residuals, at, column, estimate)
        expected = f"where about {shown(column, usual)} was expected"
        return f"{column.name} is {shown(column, cell)}, {expected}"

    def reasons(self) -> NDArray[np.object_]:
        """Return the reason for each outlier, and empty text for the other rows."""
        result = np.full(len(self.flagged), "", object)
        result[self.flagged] = [self.reason(row) for row in np.flatnonzero(self.flagged).tolist()]
        return result
