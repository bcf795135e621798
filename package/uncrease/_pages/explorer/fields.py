"""The columns that the explorer shows: as text to list, and as numbers or levels to compare."""

from typing import Any, NamedTuple

import numpy as np

from uncrease._pages.explorer.sources import Source
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.map.profiled_columns import as_category, read_extra, with_few_levels
from uncrease._tables.schema.cells import Cells
from uncrease._tables.schema.declared import ColumnOptions, Declared
from uncrease._tables.schema.frames import Table, distinct_name
from uncrease._tables.schema.kinds import HANDFUL, read_column
from uncrease._tables.schema.refusals import BadCell
from uncrease_ref import Floats, random_sample

MOST_LEVELS = 250  # with the others and the missing ones, they fit in a byte
SCHEMA_ROWS = 20_000
SAMPLE = 200  # cells, which tell how many words a column has
LEAST_WORDS = 3  # in a column that is taken for texts without being named


class Field(NamedTuple):
    name: str
    cells: Cells | None  # with a row for each of the input's; a gene has none
    column: Column | None = None  # None for ids and texts
    values: Floats = np.zeros(0)  # of the rows that are in the picture
    is_learnt: bool = False

    @property
    def is_category(self) -> bool:
        return isinstance(self.column, CategoryColumn)


def measured(table: Table, cells: Cells, declared: Declared) -> tuple[Column, Floats] | None:
    """Read a column as numbers, dates or levels, unless it holds ids, texts or one value."""
    sample = table
    if (
        cells.storage == "text" and len(table) > SCHEMA_ROWS
    ):  # testing every cell for a number is slow
        sample = Table(cells.series[random_sample(0, 0, len(table), SCHEMA_ROWS)].to_frame())
    try:
        reading = read_column(sample, sample.columns[cells.name], declared, ColumnOptions())
    except (BadCell, ValueError):
        return None
    has_classes = reading.levels is not None and np.median(reading.levels.counts) > HANDFUL
    if reading.kind == "category" or has_classes:
        return as_category(cells, declared)
    return read_extra(table, cells, declared) if reading.kind in ("number", "date") else None


def mean_words(cells: Cells) -> float:
    """Count the words of a typical cell. In a script without spaces, a word has two signs."""
    texts = cells.series[np.arange(0, len(cells), 1 + len(cells) // SAMPLE)].drop_nulls().to_list()
    counts = [
        len(t.split()) + sum(c > "⺀" for c in t[:40]) / 2 for t in texts if isinstance(t, str)
    ]
    return float(np.mean(counts or [0]))


def text_field(fields: list[Field], name: str | None) -> Field | None:
    if name is not None:
        return next((field for field in fields if field.name == name), None)
    words = {
        at: mean_words(field.cells)
        for at, field in enumerate(fields)
        if field.cells is not None and field.column is None
    }
    best = max(words, key=words.__getitem__, default=None)
    return fields[best] if best is not None and words[best] >= LEAST_WORDS else None


def read_fields(source: Source, least: int) -> tuple[list[Field], Field | None]:
    """Return the fields, which start with the text and the label, and the one with the text."""
    learnt = {column.name: (column, cells) for column, cells in zip(*source.learnt, strict=True)}
    fields = dict[str, Field]()
    for at, table in enumerate(source.tables):
        for cells in table.columns.values():
            if cells.name in source.hidden or cells.storage == "vector":
                continue
            if (name := distinct_name(cells.name, fields)) == source.label:
                found: Any = read_extra(table, cells, source.declared, is_label=True)
            else:
                found = (at == 0 and learnt.get(name)) or measured(table, cells, source.declared)
            fields[name] = Field(name, cells)
            if found and not np.isnan(values := found[1][source.used]).all():
                column = found[0]._replace(name=name)
                column, values = with_few_levels(column, values, least, MOST_LEVELS)
                fields[name] = Field(name, cells, column, values, name in learnt)
    text = text_field(list(fields.values()), source.text)
    if text:  # repeated texts would pass for levels
        text = fields[text.name] = Field(text.name, text.cells)
    first = [text.name if text else None, source.label]
    return sorted(fields.values(), key=lambda f: [*first, f.name].index(f.name)), text
