"""The ways to colour the map. A layer gives each unit a shade and a text.

A text is the figure of the unit's own rows. A shade includes the rows of the units that touch it,
since a unit alone has so few that chance would speckle the picture.
"""

import math
from functools import partial
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from uncrease._drawing.colours import OTHERS, colour_classes, in_colour_order
from uncrease._pages.report.survey import Survey
from uncrease._tables.encoder.columns import CategoryColumn, NumberColumn
from uncrease._tables.encoder.scaling import Scaling
from uncrease._tables.map.formatting import percent, resting_on, short, shown
from uncrease._tables.map.group_sums import CELLS, FEATURES, averages, counts_of
from uncrease._tables.map.profile import PROFILED_LEVELS, Profiles
from uncrease._tables.map.profiled_columns import OTHER_LEVELS, rated_level
from uncrease_ref import Floats

Layer = dict[str, Any]
SHADES = 33  # of a scale; an odd number has a middle
RAMPS = {
    name: [to_hex(colormaps[name](share)) for share in np.linspace(low, high, SHADES)]
    for name, low, high in [("viridis", 0, 1), ("Blues", 0.05, 1), ("PuOr_r", 0.1, 0.9)]
}
MOST_RATES = 60  # layers that show the share of one level


def scale_layer(
    name: str, values: Floats, texts: list[str], write: Any, ramp: str = "viridis", ends: Any = None
) -> Layer:
    """`write` turns a value into the text of a tick. NaN gets the shade -1."""
    known = values[~np.isnan(values)]
    low, high = ends or ((known.min(), known.max()) if len(known) else (0.0, 0.0))
    shades = np.rint((values - low) / ((high - low) or 1) * (SHADES - 1))
    ticks = [write(float(value)) for value in (low, (low + high) / 2, high)] if len(known) else []
    layer = {"name": short(name, 80), "texts": texts, "ramp": ramp, "ticks": ticks}
    return layer | {"shades": np.nan_to_num(shades, nan=-1).astype(int).tolist()}


def texts_of(values: Floats, write: Any) -> list[str]:
    return ["" if math.isnan(value) else write(value) for value in values.tolist()]


def counted_texts(values: Floats, write: Any, counts: Floats, sizes: Any) -> list[str]:
    """Write the figure of each group, with its count of cells if many of its rows lack one."""
    figures = zip(texts_of(values, write), counts.tolist(), sizes.tolist(), strict=True)
    return [text and text + resting_on(count, size) for text, count, size in figures]


def number_layer(survey: Survey, column: NumberColumn, tallies: Floats) -> Layer:
    """The shades follow the encoded feature, so that a heavy tail does not darken all the rest."""
    means = averages(column, tallies, survey.least)[:, CELLS]
    features = averages(column, survey.pooled(tallies), survey.least)[:, FEATURES]
    noise = 1e-12 * np.abs(column.decode(np.array([[-1.0], [1.0]]))).max()

    def tick(feature: float) -> str:
        [value] = column.decode(np.array([[feature]]))
        return shown(column, value if abs(value) > noise else 0.0)

    texts = counted_texts(means, partial(shown, column), counts_of(column, tallies), survey.hits)
    return scale_layer(column.name, features, texts, tick)


def category_layer(survey: Survey, column: CategoryColumn, tallies: Floats) -> Layer:
    own, pooled = (averages(column, t, survey.least) for t in (tallies, survey.pooled(tallies)))
    names = [shown(column, at) for at in range(len(column.levels))]
    order = in_colour_order([level for level in column.levels if level != OTHER_LEVELS])
    colours = dict(zip(order, colour_classes(np.array(order, object), order)[0], strict=False))
    # A unit's own rows decide, unless it has too few.
    shares = np.where(np.isnan(own), pooled, own + pooled / 1e6)
    return {
        "name": short(column.name),
        "classes": [
            (name, colours.get(level, ("", OTHERS))[1])
            for name, level in zip(names, column.levels, strict=True)
        ],
        "shades": np.where(np.isnan(shares[:, 0]), -1, shares.argmax(1)).tolist(),
        "texts": counted_texts(own.max(1), percent, counts_of(column, tallies), survey.hits),
    }


def rate_layer(survey: Survey, column: CategoryColumn, tallies: Floats, at: int) -> Layer:
    """Show the share of the rows that have one level."""
    own, pooled = (averages(column, t, survey.least) for t in (tallies, survey.pooled(tallies)))
    texts = counted_texts(own[:, at], percent, counts_of(column, tallies), survey.hits)
    return scale_layer(column.feature_names[at], pooled[:, at], texts, percent)


def column_layers(survey: Survey, profiles: Profiles) -> list[Layer]:
    """Return a layer for each column. That of a flag is its rate.

    A category is followed by the rates of its common levels. Of two, the rarer one says it all.
    """
    layers, room = [], MOST_RATES
    for column, tallies in zip(profiles.columns.columns, profiles.tallies, strict=True):
        if not isinstance(column, CategoryColumn):
            layers.append(number_layer(survey, column, tallies) | {"plane": True})
        elif (rated := rated_level(column)) is not None:
            layers.append(rate_layer(survey, column, tallies, rated) | {"plane": True})
        else:
            layers.append(category_layer(survey, column, tallies) | {"plane": True})
            count = len(column.levels)
            levels = range(1 if count <= 2 else 0, min(count, PROFILED_LEVELS))[:room]
            layers += [rate_layer(survey, column, tallies, at) for at in levels]
            room -= len(levels)
    return layers


def fitted_label_layer(survey: Survey) -> Layer:
    """Show the labels that the fit gave the units, for rows that have no label themselves."""
    labels, name = survey.model.unit_labels_, "label of the fitted rows"
    if labels.dtype.kind == "f":
        return scale_layer(name, labels, texts_of(labels, short), short)
    if labels.dtype.kind in "Mm":
        column = NumberColumn(
            name, Scaling(0, 1), form="date" if labels.dtype.kind == "M" else "duration"
        )
        seconds, write = labels.astype(np.int64) / 1e6, partial(shown, column)
        return scale_layer(name, seconds, texts_of(seconds, write), write)
    named, codes = colour_classes(labels.astype(object))
    classes = [(short(level), colour) for level, colour in named]
    shades, texts = codes.tolist(), [""] * len(labels)
    return {"name": name, "classes": classes, "shades": shades, "texts": texts}


def map_layers(survey: Survey) -> list[Layer]:
    hits, ridges = survey.hits.astype(float), survey.model.som_.u_matrix().ravel()
    layers = [
        scale_layer("rows", hits, texts_of(hits, "{:,.0f}".format), short, "Blues"),
        scale_layer("distance to neighbours", ridges, texts_of(ridges, short), short, "Blues"),
    ]
    # A unit's label may be that of a single row.
    if survey.model.unit_labels_ is not None and not survey.has_label and survey.with_rows:
        layers.append(fitted_label_layer(survey))
    return layers
