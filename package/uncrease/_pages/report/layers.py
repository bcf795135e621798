"""The ways to colour the map. A layer gives each unit a shade and a text.

A text is the figure of the unit's own rows. A shade includes the rows of the units that touch it,
since a unit alone has so few that chance would speckle the picture.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from uncrease._drawing.colours import OTHERS, colour_classes, in_colour_order
from uncrease._io.text import whole_name
from uncrease._pages.report.survey import Survey
from uncrease._pages.shared.colours import Scale, number_scale, scale_of
from uncrease._tables.encoder.columns import CategoryColumn, NumberColumn
from uncrease._tables.encoder.scaling import Scaling
from uncrease._tables.map.formatting import percent, resting_on, rounded, written
from uncrease._tables.map.group_sums import CELLS, FEATURES, averages, counts_of
from uncrease._tables.map.profile import PROFILED_LEVELS, Profiles
from uncrease._tables.map.profiled_columns import OTHER_LEVELS, rated_level
from uncrease_ref import Floats

Layer = dict[str, Any]
MOST_RATES = 60  # layers that show the share of one level


def scale_layer(name: str, texts: list[str], scale: Scale) -> Layer:
    return {"name": name, "texts": texts} | scale.as_data()


def texts_of(values: Floats, write: Any) -> list[str]:
    return ["" if math.isnan(value) else write(value) for value in values.tolist()]


def counted_texts(values: Floats, write: Any, counts: Floats, sizes: Any) -> list[str]:
    """Write the figure of each group, with its count of cells if many of its rows lack one."""
    figures = zip(texts_of(values, write), counts.tolist(), sizes.tolist(), strict=True)
    return [text and text + resting_on(count, size) for text, count, size in figures]


def number_layer(survey: Survey, column: NumberColumn, tallies: Floats) -> Layer:
    means = averages(column, tallies, survey.least)[:, CELLS]
    features = averages(column, survey.pooled(tallies), survey.least)[:, FEATURES]
    texts = counted_texts(means, partial(written, column), counts_of(column, tallies), survey.hits)
    return scale_layer(whole_name(column.name), texts, number_scale(column, features))


def category_layer(survey: Survey, column: CategoryColumn, tallies: Floats) -> Layer:
    own, pooled = (averages(column, t, survey.least) for t in (tallies, survey.pooled(tallies)))
    names = [written(column, at) for at in range(len(column.levels))]
    order = in_colour_order([level for level in column.levels if level != OTHER_LEVELS])
    colours = dict(zip(order, colour_classes(np.array(order, object), order)[0], strict=False))
    # A unit's own rows decide, unless it has too few.
    shares = np.where(np.isnan(own), pooled, own + pooled / 1e6)
    return {
        "name": whole_name(column.name),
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
    name = f"{whole_name(column.name)} = {written(column, at)}"
    return scale_layer(name, texts, scale_of(pooled[:, at], percent))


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
        return scale_layer(name, texts_of(labels, rounded), scale_of(labels, rounded))
    if labels.dtype.kind in "Mm":
        column = NumberColumn(
            name, Scaling(0, 1), form="date" if labels.dtype.kind == "M" else "duration"
        )
        seconds, write = labels.astype(np.int64) / 1e6, partial(written, column)
        return scale_layer(name, texts_of(seconds, write), scale_of(seconds, write))
    named, codes = colour_classes(labels.astype(object))
    classes = [(whole_name(level), colour) for level, colour in named]
    shades, texts = codes.tolist(), [""] * len(labels)
    return {"name": name, "classes": classes, "shades": shades, "texts": texts}


def map_layers(survey: Survey) -> list[Layer]:
    hits, ridges = survey.hits.astype(float), survey.model.som_.u_matrix().ravel()
    layers = [
        scale_layer("rows", texts_of(hits, "{:,.0f}".format), scale_of(hits, rounded, "blues")),
        scale_layer(
            "distance to neighbours", texts_of(ridges, rounded), scale_of(ridges, rounded, "blues")
        ),
    ]
    # A unit's label may be that of a single row.
    if survey.model.unit_labels_ is not None and not survey.has_label and survey.with_rows:
        layers.append(fitted_label_layer(survey))
    return layers
