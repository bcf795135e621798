"""The columns of a Parquet table, in the types that their writer meant."""

import base64
import json
import re
import uuid
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import compute as pc

BYTES = (pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary)
NOT_TO_ENCODE = (pa.types.is_dictionary, pa.types.is_null)
LISTS = (pa.types.is_list, pa.types.is_large_list, pa.types.is_fixed_size_list)
NUMBERS = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
# pandas 2.2 renamed these frequencies, and pandas 3 no longer knows the names in older files.
# pandas 2.1 knows the new names too, except that of a year.
YEAR = pd.Period("2000").freqstr[0]
FREQUENCIES = {
    "A": YEAR,
    "Y": YEAR,
    "H": "h",
    "T": "min",
    "S": "s",
    "L": "ms",
    "U": "us",
    "N": "ns",
}


def is_list_of_numbers(kind: Any) -> bool:
    return any(test(kind) for test in LISTS) and any(test(kind.value_type) for test in NUMBERS)


def period_frequency(field: Any) -> str | None:
    """Return the frequency of a pandas Period column, and None for any other column.

    pyarrow knows the type only if pandas has already converted a table in this process.
    """
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return str(field.type.freq)
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return str(json.loads(metadata[b"ARROW:extension:metadata"])["freq"])
    return None


def period_starts(ordinals: Any, frequency: str) -> Any:
    """Turn the integers in which pandas stores periods into the time at which each begins."""
    frequency = re.sub("[A-Z]+", lambda m: FREQUENCIES.get(m[0], m[0]), frequency, count=1)
    periods = pd.arrays.PeriodArray(
        ordinals.fill_null(pd.NaT.value).to_numpy(), dtype=pd.PeriodDtype(frequency)
    )
    starts = periods.asfreq("us", how="start").asi8
    return pa.chunked_array([pa.array(starts, pa.timestamp("us"), mask=periods.isna())])


def as_plain(column: Any, is_uuid: bool) -> Any:
    """Turn UUIDs, bytes and nested types into text, except for lists of numbers."""
    if isinstance(column.type, pa.BaseExtensionType):
        column = pa.chunked_array([c.storage for c in column.chunks], column.type.storage_type)
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if str(column.type) == "string_view":  # which few of pyarrow's functions take
        return column.cast(pa.large_string())
    if is_uuid:
        cells = [cell and str(uuid.UUID(bytes=cell)) for cell in column.to_pylist()]
    elif str(kind) == "binary_view" or any(test(kind) for test in BYTES):
        cells = [None if cell is None else cell.hex() for cell in column.to_pylist()]
    elif pa.types.is_nested(kind) and not is_list_of_numbers(kind):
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


def typed_columns(table: Any, metadata: Any) -> list[Any]:
    """Return the columns of a table, given the metadata of the file that it was read from."""
    leaves = map(metadata.schema.column, range(metadata.num_columns))
    uuids = {leaf.path for leaf in leaves if leaf.logical_type.type == "UUID"}
    declared, columns = declared_categories(metadata.metadata or {}), []
    for field, stored in zip(table.schema, table.columns, strict=True):
        column = as_plain(stored, field.name in uuids)
        if frequency := period_frequency(field):
            column = period_starts(column, frequency)
        elif levels := enum_levels(field):
            column = as_categories(column.cast(pa.string()), pa.array(levels), ordered=True)
        elif field.name in declared and not any(test(column.type) for test in NOT_TO_ENCODE):
            found = pc.unique(column).drop_null().sort()
            column = as_categories(column, found, declared[field.name])
        columns.append(column)
    return columns
