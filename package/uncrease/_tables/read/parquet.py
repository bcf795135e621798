"""A Parquet file as named columns, which keep their types."""

import base64
import json
import uuid
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc
from pyarrow import parquet

from uncrease._tables.read.file import File, ReadOptions, nothing_left
from uncrease._tables.read.unpacking import check_fits

BYTES = (pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary)
NOT_TO_ENCODE = (pa.types.is_dictionary, pa.types.is_null)


def as_plain(column: Any, is_uuid: bool) -> Any:
    """Turn UUIDs, bytes, lists, structs and maps into text, and leave other types alone."""
    if isinstance(column.type, pa.BaseExtensionType):
        column = pa.chunked_array([c.storage for c in column.chunks], column.type.storage_type)
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if str(column.type) == "string_view":  # which few of pyarrow's functions take
        return column.cast(pa.large_string())
    if is_uuid:
        cells = [cell and str(uuid.UUID(bytes=cell)) for cell in column.to_pylist()]
    elif str(kind) == "binary_view" or any(test(kind) for test in BYTES):
        cells = [None if cell is None else cell.hex() for cell in column.to_pylist()]
    elif pa.types.is_nested(kind):
        cells = [None if cell is None else str(cell) for cell in column.to_pylist()]
    else:
        return column
    return pa.chunked_array([cells], pa.string())


def as_categories(column: Any, levels: Any, ordered: bool) -> Any:
    codes = pc.index_in(column, levels).combine_chunks()
    return pa.chunked_array([pa.DictionaryArray.from_arrays(codes, levels, ordered=ordered)])


def declared_categories(metadata: dict[bytes, bytes]) -> dict[str, bool]:
    """Return the columns that were written as categories, and whether each is ordered.

    pyarrow reads those that do not hold strings as plain columns.
    """
    declared = {
        column.get("field_name", column["name"]): bool((column["metadata"] or {}).get("ordered"))
        for column in json.loads(metadata.get(b"pandas", b"{}")).get("columns", [])
        if column["pandas_type"] == "categorical"
    }
    if written := metadata.get(b"ARROW:schema"):
        fields = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(written)))
        declared |= {f.name: f.type.ordered for f in fields if pa.types.is_dictionary(f.type)}
    return declared


def enum_levels(field: Any) -> list[str]:
    """Return the levels of a polars Enum in their order. They are listed as 3;low4;high."""
    listed, levels = (field.metadata or {}).get(b"_PL_ENUM_VALUES2", b""), []
    while listed:
        size, _, rest = listed.partition(b";")
        levels.append(rest[: int(size)].decode())
        listed = rest[int(size) :]
    return levels


def typed_columns(file: Any, table: Any) -> list[Any]:
    leaves = map(file.schema.column, range(len(file.schema)))
    uuids = {leaf.path for leaf in leaves if leaf.logical_type.type == "UUID"}
    declared, columns = declared_categories(file.metadata.metadata or {}), []
    for field, stored in zip(table.schema, table.columns, strict=True):
        column = as_plain(stored, field.name in uuids)
        if levels := enum_levels(field):
            column = as_categories(column.cast(pa.string()), pa.array(levels), ordered=True)
        elif field.name in declared and not any(test(column.type) for test in NOT_TO_ENCODE):
            found = pc.unique(column).drop_null().sort()
            column = as_categories(column, found, declared[field.name])
        columns.append(column)
    return columns


def with_index(table: Any, columns: list[Any]) -> tuple[list[str], list[Any], list[int]]:
    """Return the names, the columns and the positions of a pandas index among them.

    pandas stores an index of evenly spaced integers as a range, and not as a column.
    """
    names, row_names = list(table.column_names), []
    for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, str):
            row_names += [names.index(index)] if index in names else []
            continue
        values = range(index["start"], index["stop"], index["step"])
        if len(values) == len(table) and (index["name"] or values != range(len(table))):
            row_names.append(len(names))
            names.append(str(index["name"] or ""))
            columns = [*columns, pa.chunked_array([values], pa.int64())]
    return ["" if name.startswith("__index_level_") else name for name in names], columns, row_names


def read_parquet(content: bytearray, options: ReadOptions) -> File:
    try:
        file = parquet.ParquetFile(pa.BufferReader(content))
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        as_numbers = 8 * file.metadata.num_rows * file.metadata.num_columns
        check_fits(max(as_numbers, sum(group.total_byte_size for group in groups)))
        table = file.read()
        table.validate(full=True)
        names, columns, row_names = with_index(table, typed_columns(file, table))
    except (KeyError, OSError, TypeError, ValueError) as error:
        raise ValueError(f"it is not a complete Parquet file: {str(error).strip()}") from error
    kept = slice(options.skip, max(len(table) - options.skip_footer, 0))
    lines = np.arange(1, len(table) + 1)[kept]
    if not len(lines) or not names:
        raise ValueError(nothing_left(options))
    columns = [column[kept] for column in columns]
    used = [at for at, c in enumerate(columns) if names[at] or c.null_count < len(c)]
    return File(names, columns, used, lines, "", row_names, [])
