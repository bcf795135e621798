"""Choosing the reader for a file, by the ending of its name."""

import sys
from pathlib import Path
from typing import cast

import pyarrow as pa

from uncrease._backend.memory import memory_limit
from uncrease._io.extras import with_extra
from uncrease._tables.read import unpacking
from uncrease._tables.read.file import File, ReadOptions
from uncrease._tables.read.parquet import PARQUET, read_parquet
from uncrease._tables.read.parquet_folder import read_parquet_folder
from uncrease._tables.read.text import read_text

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def checked(options: ReadOptions) -> ReadOptions:
    """Refuse options that contradict each other, and let --header-rows imply --header."""
    for name in ("skip", "skip_footer", "header_rows"):
        if (getattr(options, name) or 0) < 0:
            raise ValueError(f"--{name.replace('_', '-')} cannot be negative")
    if options.header_rows is None:
        return options
    implied = "yes" if options.header_rows else "no"
    if options.header not in (None, implied):
        raise ValueError(
            f"--header {options.header} contradicts --header-rows {options.header_rows}"
        )
    return options._replace(header=implied)


def read_source(source: unpacking.Source, options: ReadOptions) -> File:
    if source.format in PARQUET:
        return read_parquet(unpacking.read_bytes(source), options)
    if source.format in WORKBOOKS:
        if sys.version_info < (3, 11):
            raise ValueError("workbooks need Python 3.11 or later; save the sheet as CSV")
        reader = with_extra("uncrease._tables.read.workbook", "cli")
        return cast(File, reader.read_workbook(unpacking.read_bytes(source), options))
    return read_text(unpacking.read_utf8(source, options.encoding), options)


def read_file(path: Path, options: ReadOptions) -> File:
    """Read a table, or raise ValueError or MemoryError with the cause and the option that helps."""
    options = checked(options)
    try:
        if str(path) != "-" and path.is_dir():
            return read_parquet_folder(path, options)
        with unpacking.open_source(path) as source:
            file = read_source(source, options)
        return file._replace(notes=source.notes + file.notes)
    except MemoryError as error:
        if type(error) is MemoryError and error.args:  # our own estimate, which names the limit
            raise
        limit = memory_limit() / 2**30
        cap = f"the {limit:,.1f} GiB of memory" if limit < float("inf") else "the memory"
        raise MemoryError(f"it does not fit in {cap} that this process may use") from error
    except pa.ArrowException as error:
        raise ValueError(f"it cannot be read: {str(error).strip()}") from error
