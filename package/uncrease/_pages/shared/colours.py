"""The colours of clusters, and the scales that numbers are shown on."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from uncrease._drawing.colours import has_both_signs
from uncrease._tables.encoder.columns import NumberColumn
from uncrease._tables.map.formatting import written
from uncrease_ref import Floats, Indices

SHADES = 33  # of a scale; an odd number has a middle
DIVERGING = "diverging"
RAMPS = {
    name: [to_hex(colormaps[source](share)) for share in np.linspace(low, high, SHADES)]
    for name, source, low, high in [
        ("viridis", "viridis", 0, 0.97),
        ("blues", "Blues", 0.05, 1),
        ("heat", "RdBu_r", 0.2, 0.8),  # pale enough to write on
        ("misleading", "plasma_r", 0.08, 1),
        ("angle", "hsv", 0, 1),
        (DIVERGING, "coolwarm", 0, 1),
    ]
}
# None of these is the colour of a category's level. Neighbours in the list differ clearly.
CLUSTER_COLOURS = [
    *("#4f8fe0", "#f2a03d", "#4cb782", "#e8646c", "#9b7ede", "#3bb8c9", "#e684c3", "#a3b83f"),
    *("#b9835a", "#6577b8", "#e5c23a", "#2f9189", "#b8569a", "#e57f4f", "#7bb5e8", "#6f9a4a"),
]


class Scale(NamedTuple):
    shades: Indices  # -1 for a missing value
    ramp: str
    ticks: list[str]

    def as_data(self) -> dict[str, Any]:
        return self._asdict() | {"shades": self.shades.tolist()}


def shades_of(shares: Floats) -> Indices:
    return np.asarray(np.nan_to_num(np.rint(shares.clip(0, 1) * (SHADES - 1)), nan=-1), np.int64)


def scale_of(
    values: Floats, write: Callable[[float], str], ramp: str = "viridis", ends: Any = None
) -> Scale:
    """`ends` are the values at the low end, at the high end, and possibly in the middle."""
    known = values[~np.isnan(values)]
    low, high, *others = ends or ((known.min(), known.max()) if len(known) else (0.0, 0.0))
    [middle] = others or [low / 2 + high / 2]
    shares = np.interp(values, (low, middle, high), (0, 0.5, 1)) if low < high else values * 0
    ticks = [write(float(value)) for value in (low, middle, high)] if len(known) else []
    return Scale(shades_of(shares), ramp, ticks)


def number_scale(column: NumberColumn, features: Floats) -> Scale:
    """Follow the encoded feature, so that a heavy tail does not darken all the rest.

    Numbers of both signs, such as profits, change their colour at 0.
    """
    noise = 1e-12 * np.abs(column.decode(np.array([[-1.0], [1.0]]))).max()

    def tick(feature: float) -> str:
        [value] = column.decode(np.array([[feature]]))
        return written(column, value if abs(value) > noise else 0.0)

    [zero] = column.scaling.encode(np.zeros(1))
    if column.form != "plain" or not has_both_signs(features - zero):
        return scale_of(features, tick)
    return scale_of(features, tick, DIVERGING, (np.nanmin(features), np.nanmax(features), zero))
