"""A table's cells as the text that a page lists."""

from typing import Any

import numpy as np

from uncrease._io.cells import is_missing
from uncrease._io.text import shortened
from uncrease._tables.schema.cells import as_word


def cell_text(value: Any, most: int) -> str:
    if isinstance(value, float) and abs(value) % 1 > 0:
        return f"{value:.10g}"
    if isinstance(value, str) and value.isascii():  # the commonest case, which needs no more
        return shortened(value.strip(), most)
    if not isinstance(value, np.ndarray) and is_missing(value):
        return ""
    return shortened(as_word(value), most)


def column_texts(cells: list[Any], most: int) -> list[str]:
    """Write each distinct cell once, since most columns repeat a few."""
    if len(kinds := set(map(type, cells)) - {type(None)}) > 1 or kinds - {str, int, float}:
        return [cell_text(cell, most) for cell in cells]
    texts = {cell: cell_text(cell, most) for cell in set(cells)}
    return list(map(texts.__getitem__, cells))
