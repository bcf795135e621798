"""Compresses the rows for the page, and chooses how many of them it has room for."""

import base64
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncrease._io.text import whole_name
from uncrease._pages.explorer.fields import Field
from uncrease._pages.explorer.sources import Source
from uncrease._pages.explorer.words import LONGEST_TEXT
from uncrease._pages.shared.cell_texts import column_texts
from uncrease._pages.shared.row_names import RowNames
from uncrease._tables.map.formatting import shown
from uncrease_ref import Indices, random_sample

PAGE_BYTES = 27_000_000  # for all packed parts; the rest of a page is under one megabyte
LAYER_BYTES = 8_000_000
MOST_HELD_CELLS = 6_000_000  # which a browser unpacks in a second or two
PROBE = 3000  # rows, whose size is measured
LONGEST_CELL = 120
ARRAYS = {"|u1": "Uint8", "<u2": "Uint16", "<u4": "Uint32", "<f4": "Float32", "<f8": "Float64"}


def packed(value: Any) -> dict[str, str]:
    """Pack an array, or anything that JSON can hold. unpacking.js reverses it."""
    if isinstance(value, np.ndarray):
        # The same byte of all numbers comes together, since those are alike.
        kind, planes = (
            ARRAYS[value.dtype.str],
            value.ravel().view(np.uint8).reshape(-1, value.itemsize).T,
        )
        content = planes.tobytes()
    else:
        kind, content = "JSON", json.dumps(value, ensure_ascii=False).encode(errors="replace")
    return {"packed": kind, "bytes": base64.b64encode(zlib.compress(content, 4)).decode()}


def size_of(value: Any) -> int:
    return len(json.dumps(value))


def packed_numbers(values: NDArray[Any]) -> dict[str, str]:
    with np.errstate(over="ignore"):
        single = values.astype("<f4")
    return packed(
        single if np.array_equal(single, values, equal_nan=True) else values.astype("<f8")
    )


def packed_field(field: Field, held: Indices, used: Indices, is_text: bool) -> dict[str, Any]:
    """A plain number needs no text. A category's levels are numbered in `values`."""
    column, cells, result = field.column, field.cells, dict[str, Any](name=whole_name(field.name))
    is_number = column is not None and not field.is_category
    is_exact = is_number and not (np.abs(field.values[held]) >= 2**53).any()
    if cells is not None and not (is_exact and cells.storage == "number"):
        most = LONGEST_TEXT if is_text else LONGEST_CELL
        result["texts"] = packed(column_texts(cells.series[used[held]].to_list(), most))
    if column is not None:
        result["values"] = packed_numbers(field.values[held])
        result["form"] = getattr(column, "form", "levels")
        if field.is_category:
            result["levels"] = [whole_name(level) or "(blank)" for level in column.levels]  # type: ignore[union-attr]
        elif result["form"] == "plain":
            result["pattern"] = shown(column, 0.0, lambda _: "{}")  # with its unit
    return result


def held_rows(
    source: Source, fields: list[Field], text: Field | None, neighbors: Indices, room: int
) -> dict[str, Any]:
    """Pack the cells and the neighbours of all rows, or of as large a random sample as fits."""
    total, index = len(source.used), None
    if source.tables:
        hidden = [
            own
            for table in source.tables
            for own in table.columns.values()
            if own.name in source.hidden
        ]
        index = RowNames(source.tables[0], source.hidden, hidden)

    def pack(count: int) -> dict[str, Any]:
        held = np.sort(random_sample(0, 0, total, count))
        title, names = index.of(source.used[held]) if index else ("position", None)
        is_plain = names is None or names == source.used[held].tolist()
        listed = [packed_field(field, held, source.used, field is text) for field in fields]
        return {
            "n_held": count,
            "held": packed(np.diff(held, prepend=0).astype("<u4")),
            "index": None
            if is_plain
            else {"name": title, "texts": packed(column_texts(names or [], LONGEST_CELL))},
            "fields": listed,
            "neighbors": packed(neighbors[held].astype("<u4")),
        }

    most, probed = min(total, MOST_HELD_CELLS // (len(fields) + 2)), min(total, PROBE)
    result = pack(probed)
    count = min(most, max(1, probed * room // size_of(result)))
    result = result if count == probed else pack(count)
    while size_of(result) > room and count > 1:
        count = max(1, count * room // size_of(result) * 19 // 20)
        result = pack(count)
    return result
