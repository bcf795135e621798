"""The outlines of a map's units, in the plane of (column, row)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncrease_ref import Floats


def centres(som: Any) -> Floats:
    return np.array(som.grid_positions_[:, ::-1])


def outline(som: Any) -> Floats:
    """Return the corners of a unit that is centred on the origin."""
    sides = 6 if som._grid_.is_hexagonal else 4
    angles = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    corners: Floats = np.column_stack([np.cos(angles), np.sin(angles)]) / (
        2 * np.cos(np.pi / sides)
    )
    return corners


def tiles(som: Any) -> Floats:
    return centres(som)[:, None] + outline(som)


def border_lines(som: Any, groups: NDArray[Any]) -> Floats:
    """Return the borders between adjacent units of different groups, as line segments."""
    places = centres(som)
    first, second = som._touching_units().T
    differs = groups[first] != groups[second]
    a, b = places[first[differs]], places[second[differs]]
    half = (b - a)[:, ::-1] * [1, -1] * np.tan(np.pi / len(outline(som))) / 2
    return np.stack([(a + b) / 2 - half, (a + b) / 2 + half], axis=1)
