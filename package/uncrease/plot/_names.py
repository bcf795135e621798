"""Writes the names of classes on a picture, where a legend would leave the data no room."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.patheffects import withStroke
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from uncrease._drawing.colours import MISSING, PALETTE
from uncrease._drawing.labels import anchors_of, spread_colours
from uncrease._io.cells import is_missing
from uncrease._io.text import told_apart
from uncrease.plot._keys import Key, literal
from uncrease_ref import Floats, Indices

LEGEND_WIDTH = 44  # characters, over its one or two columns
MOST_NAMES = 150
FONT_SIZE = 6.5
# The places that a name tries, in points from its class: rings of growing radius.
OFFSETS = [
    (radius * 1.6 * np.sin(angle), radius * np.cos(angle))
    for radius in (7, 14, 22, 32, 44, 58)
    for angle in np.pi * np.array([0, 1, 0.25, 1.25, 0.75, 1.75, 0.5, 1.5])
]


class Places(NamedTuple):
    names: list[str]  # the commonest first
    codes: Indices  # -1 for a missing value
    anchors: Floats
    colours: Floats  # RGBA, for each name and last for a missing value


def is_crowded(key: Key) -> bool:
    names = [name for name, colour in key.classes if colour != MISSING]
    width = max(map(len, names), default=0) * 2 if len(names) > 12 else 0
    return key.scale is None and (len(names) > len(PALETTE) or width > LEGEND_WIDTH)


def named_places(values: NDArray[Any], points: Floats) -> Places:
    found = [value for value, _ in Counter(values.tolist()).most_common() if not is_missing(value)]
    numbers = {value: at for at, value in enumerate(found)}
    codes = np.array([numbers.get(value, -1) for value in values.tolist()], np.int64)
    named = min(len(found), MOST_NAMES)
    anchors = anchors_of(points, np.where(codes < named, codes, -1), named)
    colours = spread_colours(anchors, PALETTE)
    colours += [PALETTE[at % len(PALETTE)] for at in range(named, len(found))]
    return Places(list(map(str, found)), codes, anchors, to_rgba_array([*colours, MISSING]))


def write_names(ax: Axes, places: Places, title: str | None) -> None:
    """Give each name the nearest free place, with a line to its class if that is not beside it."""
    title = literal(title) if title else ax.get_title("left")
    if not (
        ax.get_shared_x_axes().get_siblings(ax)[1:] or ax.get_shared_y_axes().get_siblings(ax)[1:]
    ):
        ax.set_adjustable("datalim")  # which leaves more room, but is not allowed on shared axes
    ax.autoscale_view()
    ax.set_title("names", loc="left", fontsize="medium")  # which takes its room before they do
    if (figure := ax.get_figure()) and (layout := figure.figure.get_layout_engine()):
        layout.execute(figure.figure)
    ax.apply_aspect()
    unit, font = 72 / ax.figure.dpi, FontProperties(size=FONT_SIZE)
    frame, taken = ax.bbox.get_points() * unit, np.zeros((0, 2, 2))
    texts = told_apart(places.names[: len(places.anchors)], 32)
    for text, anchor, colour in zip(texts, places.anchors, places.colours, strict=False):
        ascii_only = text.encode("ascii", "replace").decode().replace("?", "MM")
        half = np.array(
            [
                text_to_path.get_text_width_height_descent(ascii_only, font, False)[0] / 2 + 1,
                0.6 * FONT_SIZE,
            ]
        )
        centres = ax.transData.transform(anchor) * unit + np.array(OFFSETS)
        overlaps = (np.abs(centres[:, None] - taken[:, 0]) < half + taken[:, 1]).all(2).any(1)
        is_free = ~overlaps & ((centres - half > frame[0]) & (centres + half < frame[1])).all(1)
        if not is_free.any():
            continue
        at = int(is_free.argmax())
        taken = np.concatenate([taken, [[centres[at], half]]])
        line = {"arrowstyle": "-", "lw": 0.4, "color": colour, "shrinkA": 0, "shrinkB": 1}
        style: dict[str, Any] = {"color": tuple(0.6 * colour[:3]), "ha": "center", "va": "center"}
        style |= {"path_effects": [withStroke(linewidth=1.6, foreground="white")]}
        style |= {"fontsize": FONT_SIZE, "arrowprops": line if at >= 8 else None}
        ax.annotate(
            literal(text), anchor, OFFSETS[at], textcoords="offset points", **style
        ).set_in_layout(False)
    part = f"{len(taken):,} of {len(places.names):,} classes are named" * (
        len(taken) < len(places.names)
    )
    ax.set_title(": ".join(filter(None, [title, part])), loc="left", fontsize="medium")
