"""The ways to colour the picture. A layer gives each row a shade."""

from typing import Any, NamedTuple

import numpy as np

from uncrease._drawing.colours import OTHERS, PALETTE, in_colour_order
from uncrease._drawing.labels import anchors_of, spread_colours
from uncrease._io.text import whole_name
from uncrease._pages.explorer.analysis import Analysis
from uncrease._pages.explorer.fields import Field
from uncrease._pages.shared.colours import Scale, number_scale, scale_of
from uncrease._tables.encoder.columns import CategoryColumn, NumberColumn
from uncrease._tables.map.formatting import percent, rounded, written
from uncrease._tables.map.profiled_columns import OTHER_LEVELS
from uncrease_ref import Floats, Indices

MISLEADING = "where the picture misleads"
MOST_PAIRS = 5
APART = 1 / 3  # of the way from chance to all, is how many neighbours must share a row's class
# Two classes are called confused if this share of their rows' neighbours is of the other class, and
# of each class at least this many rows exist.
LEAST_CONFUSION, LEAST_ROWS = 0.05, 10


class Layer(NamedTuple):
    facts: dict[str, Any]
    shades: Indices  # -1 for a missing value


def scale_layer(name: str, scale: Scale, **facts: Any) -> Layer:
    return Layer({"name": name, "ramp": scale.ramp, "ticks": scale.ticks} | facts, scale.shades)


def confusion(codes: Indices, count: int, neighbors: Indices) -> dict[str, Any]:
    """Tell whether the classes lie apart, and if so, which two most often are neighbours."""
    known = np.where(codes < 0, count, codes)
    pairs = (known[:, None] * (count + 1) + known[neighbors]).ravel()
    links = np.bincount(pairs, minlength=(count + 1) ** 2).reshape(count + 1, -1)[:count]
    sizes, totals = np.bincount(known, minlength=count + 1)[:count], links.sum(1)
    chance = np.square(sizes / len(codes)).sum()
    if count < 3 or links.trace() <= (chance + APART * (1 - chance)) * totals.sum():
        return {}
    shares = (links[:, :count] + links[:, :count].T) / np.maximum(totals[:, None] + totals, 1)
    shares = np.triu(shares, 1) * (np.minimum(sizes[:, None], sizes) >= LEAST_ROWS)
    best = np.argsort(-shares, axis=None, kind="stable")[:MOST_PAIRS].tolist()
    best = [at for at in best if shares.flat[at] >= LEAST_CONFUSION]
    confused = [(*divmod(at, count), percent(shares.flat[at])) for at in best]
    return {"is_separate": True, "confused": confused}


def class_layer(
    name: str, levels: list[str], codes: Indices, points: Floats, **facts: Any
) -> Layer:
    anchors = anchors_of(points, codes, len(levels))
    colours = facts.pop("colours", None) or spread_colours(anchors, PALETTE)
    facts |= {"name": name, "classes": list(zip(levels, colours, strict=True))}
    facts |= {"sizes": np.bincount(codes[codes >= 0], minlength=len(levels)).tolist()}
    return Layer(facts | {"anchors": anchors.round().astype(np.int64).tolist()}, codes)


def field_layer(field: Field, points: Floats, neighbors: Indices) -> Layer:
    column, name = field.column, whole_name(field.name)
    if isinstance(column, NumberColumn):
        return scale_layer(name, number_scale(column, column.scaling.encode(field.values)))
    assert isinstance(column, CategoryColumn)
    codes, levels = np.nan_to_num(field.values, nan=-1).astype(np.int64), column.levels
    own = in_colour_order([level for level in levels if level != OTHER_LEVELS])
    usual = dict(zip(own, PALETTE, strict=False))  # as in the report and the plots
    colours = [usual.get(level, OTHERS) for level in levels] if len(own) <= len(PALETTE) else None
    named = np.where(codes < len(own), codes, -1)
    confused = {} if field.is_learnt else confusion(named, len(own), neighbors)
    names = [written(column, at) for at in range(len(levels))]
    return class_layer(name, names, codes, points, colours=colours, **confused)


def own_layers(analysis: Analysis, torn: Floats, points: Floats) -> list[Layer]:
    """Give the layers that hold no cell: the coordinates on the shape, and the torn neighbours."""
    shape, layers = analysis.shape, []
    if shape.position is not None:
        layers.append(scale_layer("position along the shape", scale_of(shape.position, rounded)))
    if shape.branches is not None and shape.branches.any():
        names = [f"branch {at}" for at in range(shape.branches.max() + 1)]
        layers.append(class_layer("branch", names, shape.branches, points))
    for at, angles in enumerate(shape.angles.T[:4]):
        name = "angle round the loop" if shape.n_loops == 1 else f"angle round loop {at + 1}"
        layers.append(scale_layer(name, scale_of(angles, rounded, "angle", (0, 1))))
    about = (
        f"This is the share of a row's {analysis.neighbors.shape[1]} true neighbours that are drawn"
        " far away from it. Click a dark row to see where they are."
    )
    misleading = scale_of(torn, percent, "misleading", (0, 1))
    return [*layers, scale_layer(MISLEADING, misleading, about=about)]
