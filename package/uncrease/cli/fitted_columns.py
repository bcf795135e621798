"""How ``fit`` read each column, which it saves with the model so that ``predict`` reads alike."""

from typing import Any, NamedTuple

import numpy as np

from uncrease._estimators.state import check_type
from uncrease._tables.schema.cells import Value
from uncrease._tables.schema.declared import Declared
from uncrease._tables.schema.kinds import Reading
from uncrease._tables.schema.levels import UNSEEN, match_levels
from uncrease._tables.schema.numbers import decimal_of_table, read_numbers, without
from uncrease._tables.schema.refusals import BadCell, OtherDecimalMark
from uncrease._tables.schema.times import read_seconds
from uncrease._tables.schema.units import Notation
from uncrease._tables.schema.vectors import read_vectors
from uncrease.cli.table_file import FileTable
from uncrease_ref import Floats


class FittedColumn(NamedTuple):
    name: str
    is_time: bool  # whether its numbers are the seconds of dates or durations
    length: int  # of its vectors, or 0
    notation: Notation
    sentinels: tuple[float, ...]
    na_values: tuple[Value, ...]

    @classmethod
    def of(cls, table: FileTable, name: str, reading: Reading) -> "FittedColumn":
        declared = Declared(table.na_values, table.decimal)
        length = 0 if reading.vectors is None else reading.vectors.shape[1]
        mark = reading.notation.decimal or ("" if length else decimal_of_table(table, declared))
        notation, is_time = (
            reading.notation._replace(decimal=mark),
            reading.form in ("date", "duration"),
        )
        return cls(name, is_time, length, notation, reading.sentinels, table.na_values)

    @classmethod
    def from_file(cls, fields: Any) -> "FittedColumn":
        column = cls(*fields)
        column = column._replace(notation=Notation(*column.notation))
        check_type("a fitted column", column, cls)
        return column

    def read(self, table: FileTable) -> Floats:
        cells = table.columns[self.name]
        declared = Declared((*self.na_values, *table.na_values), table.decimal)
        if self.length:
            return read_vectors(table, cells, self.length)
        if self.is_time:
            return read_seconds(table, cells, declared.missing_words)
        try:
            return without(read_numbers(table, cells, declared, self.notation)[0], self.sentinels)
        except OtherDecimalMark as problem:
            raise problem.with_advice(table.how_to_change_decimal_mark) from None
        except BadCell:
            truths = match_levels(cells, (0, 1), declared, self.sentinels)  # such as True or no
            if (truths == UNSEEN).any():
                raise
            return np.where(truths < 0, np.nan, truths)
