"""A folder of Parquet files as one table, as Spark, Dask and pyarrow write it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from pyarrow import parquet

from uncrease._tables.read.file import File, ReadOptions, listed
from uncrease._tables.read.parquet import (
    PARQUET,
    Stored,
    as_file,
    read_stored,
    refusing_damage,
    unpacked_size,
)
from uncrease._tables.read.unpacking import check_fits

# These formats keep the files of deleted rows, and only their logs say which files are current.
LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi", "metadata/*.metadata.json": "Iceberg"}
NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def natural_order(path: Path) -> tuple[list[str | int], str]:
    """Return a key by which part.2 comes before part.10."""
    pieces = re.split("([0-9]+)", path.name)
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], path.name


def files_in(folder: Path) -> Iterator[Path]:
    """Yield the files at any depth, without the writers' own, such as _SUCCESS and checksums."""
    for path in sorted(folder.iterdir(), key=natural_order):
        if path.name.startswith(".") or (path.name.startswith("_") and "=" not in path.name):
            continue
        yield from files_in(path) if path.is_dir() else [path]


def list_parts(folder: Path) -> tuple[list[Path], list[Path]]:
    """Return the folder's Parquet files in their natural order, and its other files."""
    parts, others = list[Path](), list[Path]()
    for path in files_in(folder):
        (parts if path.suffix.lower() in PARQUET else others).append(path)
    return parts, others


def read_part(folder: Path, part: Path) -> Stored:
    """Read a part, with a column of text for each folder above it that is named like year=2024."""
    with refusing_damage(str(part)):
        table, row_names, metadata = read_stored(folder / part, is_part=True)
    for name in part.parent.parts:
        key, is_partition, value = map(unquote, name.partition("="))
        if is_partition and key not in table.column_names:
            cell = pa.scalar(None if value == NULL_PARTITION else value, pa.string())
            table = table.append_column(key, pa.repeat(cell, len(table)))
    return Stored(table, row_names, metadata)


def concatenated(tables: dict[Path, Any]) -> Any:
    """Join parts that have the same columns. A type may widen, as from integers to floats."""
    first = next(iter(tables))
    schema = tables[first].schema
    for part, table in tables.items():
        if differing := sorted({*schema.names} ^ {*table.column_names}):
            raise ValueError(
                f"{first} and {part} are not parts of one table: only one of them has the column"
                f" {differing[0]!r}. Pass one file, or a folder that holds one table"
            )
        try:
            schema = pa.unify_schemas([schema, table.schema], promote_options="permissive")
        except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
            raise ValueError(
                f"{part} has other types than the parts before it ({error}). Write all parts with"
                " the same types"
            ) from error
    return pa.concat_tables(tables.values(), promote_options="permissive")


def read_parquet_folder(folder: Path, options: ReadOptions) -> File:
    for log, name in LOGS.items():
        if any(folder.glob(log)):
            raise ValueError(
                f"it is a table of {name}, whose files may hold deleted rows; export it as Parquet"
            )
    parts, others = ([path.relative_to(folder) for path in own] for own in list_parts(folder))
    if not parts:
        advice = f"; pass one of its files ({listed(others)})" if others else ""
        raise ValueError(f"it is a folder with no .parquet files{advice}")
    size = 0
    for part in parts:
        with refusing_damage(str(part)):
            size += unpacked_size(parquet.read_metadata(folder / part))
    check_fits(size)
    stored = {part: read_part(folder, part) for part in parts}
    # Spark writes empty parts, and their types and their partitions need not be the table's.
    stored = {part: own for part, own in stored.items() if len(own.table)} or stored
    table = concatenated({part: own.table for part, own in stored.items()})
    file = as_file(next(iter(stored.values()))._replace(table=table), options)
    note = f"Only the folder's Parquet files were read, and not {listed(others)}."
    return file._replace(notes=[note] * bool(others))
