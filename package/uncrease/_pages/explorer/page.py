"""The explorer as one page."""

from collections.abc import Callable
from typing import Any

import numpy as np

from uncrease._io.text import whole_name
from uncrease._pages.explorer import words
from uncrease._pages.explorer.analysis import Analysis
from uncrease._pages.explorer.fields import Field, read_fields
from uncrease._pages.explorer.layers import Layer, field_layer, own_layers
from uncrease._pages.explorer.levels import Levels
from uncrease._pages.explorer.markers import telling_fields
from uncrease._pages.explorer.packing import LAYER_BYTES, PAGE_BYTES, held_rows, packed, size_of
from uncrease._pages.explorer.sources import Choices, Source, source_of
from uncrease._pages.shared.cell_texts import column_texts
from uncrease._pages.shared.chance import FALSE_ALARMS
from uncrease._pages.shared.naming import with_given_names
from uncrease._pages.shared.page import ROWS_PER_FIGURE, Page, render
from uncrease._pages.shared.traits import LEAST_EFFECT
from uncrease._tables.map.segments import listed_names
from uncrease_ref import Floats, Indices, random_sample

__all__ = ["Choices", "make_page"]

GRID = 2**16 - 1  # the picture's coordinates are whole numbers up to this


def on_grid(points: Floats) -> Floats:
    """Scale both axes alike, with the longer one across, and with the second one pointing down."""
    sides = np.ptp(points, axis=0)
    points = (points if sides[0] >= sides[1] else points[:, ::-1]) * [1, -1]
    return np.asarray(np.rint((points - points.min(0)) * (GRID / (sides.max() or 1))))


def words_of(text: Field | None, used: Indices) -> words.Words | None:
    if text is None or text.cells is None:
        return None
    rows = np.sort(random_sample(0, 0, len(used), min(len(used), words.MOST_TEXTS)))
    texts = column_texts(text.cells.series[used[rows]].to_list(), words.LONGEST_TEXT)
    return words.Words(texts, rows)


def packed_layers(layers: Any, order: Any) -> list[dict[str, Any]]:
    """Pack the layers in their order, until their room is used up."""
    result, room = [], LAYER_BYTES
    for facts, shades in layers:
        result.append(facts | {"shades": packed(shades[order].astype(np.uint8))})
        if (room := room - size_of(result[-1])) < 0:
            break
    return result


def write_page(source: Source, analysis: Analysis, title: str, with_rows: bool, names: Any) -> Page:
    least, points = 1 if with_rows else ROWS_PER_FIGURE, on_grid(analysis.points)
    every, text = read_fields(source, least)
    levels = Levels(analysis, words_of(text, source.used), source.genes, least)
    fields = telling_fields(every, analysis, least)
    n_dropped, fields = len(every) - len(fields), fields + levels.gene_fields()
    cuts, torn = levels.describe(fields, points), analysis.torn_shares()
    if names is not None:
        cut = cuts[analysis.first]
        cut["names"] = with_given_names(cut["names"], listed_names(len(cut["names"]), names))

    # Without rows, the order of the points must not say which is which.
    order = slice(None) if with_rows else np.lexsort(points.T)
    coloured = [field for field in fields if field.column is not None and with_rows]
    columns = packed_layers(
        (field_layer(own, points, analysis.neighbors) for own in coloured), order
    )
    own: list[Layer] = own_layers(analysis, torn, points)
    is_complete = not with_rows or source.used[-1] == len(points) - 1
    data = {
        "x": packed(points[order, 0].astype("<u2")),
        "y": packed(points[order, 1].astype("<u2")),
        "finest": packed(levels.finest[order].astype("<u2")),
        "used": None if is_complete else packed(source.used.astype("<u4")),
        "cuts": packed(cuts),
        "first": analysis.first,
        "layers": columns + packed_layers(own, order),
        "label": source.label and whole_name(source.label),
        "has_text": text is not None and with_rows,
        "words": {"pattern": words.WORD, "common": words.COMMON_WORDS, "stem": words.STEM},
        "marks": {"false_alarms": FALSE_ALARMS, "least_effect": LEAST_EFFECT},
        "n_held": 0,
    }
    if with_rows:
        room = max(PAGE_BYTES - size_of(data), PAGE_BYTES // 20)
        data |= held_rows(source, fields, text, analysis.neighbors, room)
    return render(
        "explorer/page.html",
        data,
        title=title,
        with_rows=with_rows,
        n_rows=len(points),
        n_found=analysis.n_found,
        n_first=analysis.counts[analysis.first],
        n_finest=analysis.counts[-1],
        n_neighbors=analysis.neighbors.shape[1],
        shape=analysis.shape,
        torn=float(torn.mean()),
        named_by="words"
        if text
        else "genes"
        if source.genes
        else "columns"
        if any(f.column for f in fields)
        else "",
        n_texts=min(len(points), words.MOST_TEXTS),
        longest_text=words.LONGEST_TEXT,
        uncoloured=[whole_name(field.name) for field in coloured[len(columns) :]],
        n_dropped=n_dropped,
        notes=source.notes if with_rows else source.notes_without_cells,
    )


def make_page(
    X: Any,
    data: Any,
    choices: Choices,
    title: str,
    with_rows: bool,
    names: Any,
    say: Callable[[str], Any] | None = None,
) -> Page:
    """`say` is told how the rows were taken."""
    wanted = len(names) if isinstance(names, list | tuple | np.ndarray) else None
    source = source_of(X, data, choices)
    if say:
        for note in source.notes:
            say(note)
    analysis = Analysis(source.graph, choices.run, wanted)
    return write_page(source, analysis, title, with_rows, names)
