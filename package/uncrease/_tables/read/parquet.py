"""A Parquet file as named columns, which keep their types."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from uncrease._tables.read.file import File, ReadOptions, nothing_left
from uncrease._tables.read.parquet_types import typed_columns
from uncrease._tables.read.unpacking import check_fits

PARQUET = (".parquet", ".pq", ".parq")
# The names under which pandas and Dask store an index that has none.
UNNAMED_INDEX = re.compile("__index_level_[0-9]+__|__null_dask_index__")


class Stored(NamedTuple):
    """A table in the types that pyarrow reads."""

    table: Any
    row_names: list[str]  # the columns that hold a pandas index
    metadata: Any  # of its file, or of the first of its files


@contextmanager
def refusing_damage(subject: str) -> Iterator[None]:
    """Report an error of the block as damage to the file that `subject` names."""
    try:
        yield
    except (FileNotFoundError, PermissionError):
        raise
    except (KeyError, OSError, TypeError, ValueError) as error:
        reason = str(error).strip()
        raise ValueError(f"{subject} is not a complete Parquet file: {reason}") from error


def unpacked_size(metadata: Any) -> int:
    """Estimate a file's bytes in memory. Each cell, and each item of a list, takes at least 8."""
    groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
    values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    return int(max(8 * values, sum(group.total_byte_size for group in groups)))


def read_stored(source: Any, is_part: bool = False) -> Stored:
    """Read a file, and add the index that pandas stores as a range and not as a column.

    A range without a name only counts the rows if it is 0, 1, 2 and so on, or if the file is a
    part of a larger table.
    """
    # In nanoseconds, which are the default, dates outside the years 1677 to 2262 overflow.
    with parquet.ParquetFile(source, coerce_int96_timestamp_unit="us") as file:
        table, metadata, names = file.read(), file.metadata, []
    table.validate(full=True)
    for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, str):
            names += [index] * (index in table.column_names)
            continue
        values = range(index["start"], index["stop"], index["step"])
        counts_rows = not index["name"] and (is_part or values == range(len(table)))
        if len(values) == len(table) and not counts_rows:
            taken = index["name"] in table.column_names
            names.append("__index_level_0__" if taken or not index["name"] else str(index["name"]))
            table = table.append_column(names[-1], pa.array(values, pa.int64()))
    return Stored(table, names, metadata)


def as_file(stored: Stored, options: ReadOptions) -> File:
    table = stored.table
    with refusing_damage("it"):
        columns = typed_columns(table, stored.metadata)
    names = ["" if UNNAMED_INDEX.fullmatch(name) else name for name in table.column_names]
    row_names = list(map(table.column_names.index, stored.row_names))
    kept = slice(options.skip, max(len(table) - options.skip_footer, 0))
    lines = np.arange(1, len(table) + 1)
    if not len(lines[kept]) or not names:
        raise ValueError(nothing_left(options))
    columns = [column[kept] for column in columns]
    used = [at for at, c in enumerate(columns) if names[at] or c.null_count < len(c)]
    return File(names, columns, used, lines[kept], "", row_names, [], lines)


def read_parquet(content: bytearray, options: ReadOptions) -> File:
    with refusing_damage("it"):
        check_fits(unpacked_size(parquet.read_metadata(pa.BufferReader(content))))
        stored = read_stored(pa.BufferReader(content))
    return as_file(stored, options)
