"""Maps with a small chart in each unit."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from uncrease._drawing.colours import PALETTE
from uncrease._drawing.lattice import centres
from uncrease._io.text import told_apart
from uncrease.plot._fonts import legible
from uncrease.plot._keys import (
    Key,
    add_key,
    as_values,
    class_key,
    literal,
    literals,
    name_of,
    number_key,
)
from uncrease.plot._models import axes_for, features_of, level_order, map_of
from uncrease.plot._tiles import draw_grid, paint
from uncrease_ref import Floats

RADIUS = 0.47  # the radius of the largest chart; adjacent units are 1 apart
MAX_PETALS = 40  # as in a panel of markers; more would be too thin to tell apart
WHEEL = 0.3  # the radius of the key to the petals, as a share of the longer side of the map
BLANK = {"facecolors": "white", "edgecolors": "0.82"}


def wedge(centre: Floats, radius: float, first: float, last: float) -> Floats:
    """Return the outline of a sector. Its angles are in turns, clockwise from the top."""
    angles = 2 * np.pi * np.linspace(first, last, 3 + int(40 * (last - first)))
    rim = centre + radius * np.column_stack([np.sin(angles), -np.cos(angles)])
    return rim if last - first == 1 else np.vstack([centre, rim])


@legible
def hits(
    som: Any,
    X: ArrayLike,
    *,
    color: ArrayLike | None = None,
    borders: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a hit map: the number of rows of X assigned to each unit.

    Parameters
    ----------
    som : KohonenSOM, HeskesSOM or TableMap
        A fitted map.
    X : array-like or DataFrame of shape (n, p)
        The rows to assign to their best-matching units.
    color : array-like of shape (n,), optional
        A class or a number for each row. With classes, each unit shows a pie chart whose area is
        its number of rows. With non-integer numbers, or more than 24 distinct ones, each unit is
        coloured by their mean.
    borders : array-like of shape (units,), optional
        A group for each unit, such as its cluster. The groups are outlined.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. By default, a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes that was drawn on.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from uncrease import KohonenSOM, plot
    >>> X, y = load_iris(as_frame=True, return_X_y=True)
    >>> som = KohonenSOM().fit(X)
    >>> ax = plot.hits(som, X, color=y)
    """
    ax, winners = axes_for(som, ax), np.asarray(som.predict(X))
    order, som = level_order(som, name_of(color)), map_of(som)
    placed, count = winners >= 0, len(som.prototypes_)
    totals = np.bincount(winners[placed], minlength=count)
    if color is None:
        return paint(ax, som, number_key(totals, "Blues"), "rows", borders)
    values, winners = as_values("color", color, len(winners))[placed], winners[placed]
    key = class_key(values, order)
    if values.dtype.kind in "iuf":
        known = np.isfinite(values)
        if (values[known] % 1).any() or len(np.unique(values[known])) > len(key.classes):
            sums = np.bincount(winners[known], values[known], count)
            counts = np.bincount(winners[known], minlength=count)
            means = number_key(sums / np.where(counts > 0, counts, np.nan))
            return paint(ax, som, means, f"mean {name_of(color) or 'value'}", borders)
    draw_grid(ax, som, borders, **BLANK)
    draw_pies(ax, som, winners, key)
    add_key(ax, key, name_of(color))
    note = f"area shows rows; the largest circle has {totals.max():,}"
    ax.set_title(note, loc="right", fontsize="small", color="0.35")
    return ax


def draw_pies(ax: Axes, som: Any, winners: Any, key: Key) -> None:
    places, counts = centres(som), np.zeros((len(som.prototypes_), len(key.classes)))
    np.add.at(counts, (winners, np.asarray(key.codes)), 1)
    totals, ends = counts.sum(1), counts.cumsum(1)
    radii, wedges, colours = RADIUS * np.sqrt(totals / max(totals.max(), 1)), [], []
    for unit, kind in np.argwhere(counts):
        turns = np.array([ends[unit, kind] - counts[unit, kind], ends[unit, kind]]) / totals[unit]
        wedges.append(wedge(places[unit], radii[unit], *turns))
        colours.append(key.classes[kind][1])
    ax.add_collection(PolyCollection(wedges, facecolors=colours, linewidths=0))


def draw_wheel(ax: Axes, places: Floats, names: list[str], colours: list[str]) -> None:
    """Draw one large chart to the right of the map, with each petal's name beyond its tip."""
    reach, count = WHEEL * (np.ptp(places, axis=0).max() + 1), len(names)
    centre = np.array([places[:, 0].max() + 0.8 + 1.4 * reach, places[:, 1].mean()])
    petals = [wedge(centre, 0.45 * reach, at / count, (at + 1) / count) for at in range(count)]
    ax.add_collection(PolyCollection(petals, facecolors=colours, linewidths=0, clip_on=False))
    for at, name in enumerate(told_apart(names, 22)):
        turn = (at + 0.5) / count
        x, y = wedge(centre, 0.48 * reach, turn, turn)[1]
        side, angle = ("left", 90 - 360 * turn) if turn < 0.5 else ("right", 270 - 360 * turn)
        style: dict[str, Any] = {"rotation": angle, "rotation_mode": "anchor", "va": "center"}
        ax.text(
            x, y, literal(name), ha=side, fontsize="x-small" if count > 20 else "small", **style
        )
    ax.set_xlim(right=centre[0] + 1.3 * reach)


@legible
def profiles(som: Any, *, borders: ArrayLike | None = None, ax: Axes | None = None) -> Axes:
    """Draw a small chart of each unit's numeric features.

    Up to 40 features are drawn as petals, with lengths scaled between the feature's minimum and
    maximum on the map. A wheel beside the map names them.
    More features are drawn as a line, which suits spectra and time series.

    Parameters
    ----------
    som : KohonenSOM, HeskesSOM or TableMap
        A fitted map.
    borders : array-like of shape (units,), optional
        A group for each unit, such as its cluster. The groups are outlined.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. By default, a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes that was drawn on.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from uncrease import KohonenSOM, plot
    >>> X, y = load_iris(as_frame=True, return_X_y=True)
    >>> som = KohonenSOM().fit(X)
    >>> ax = plot.profiles(som)
    """
    ax, features, is_table = axes_for(som, ax), features_of(som), map_of(som) is not som
    som = map_of(som)
    names = [name for name, values in features.items() if values.dtype.kind == "f"]
    if not names:
        raise ValueError("this map has only categories; draw them with component_planes")
    values, places = np.column_stack([features[name] for name in names]), centres(som)
    draw_grid(ax, som, borders, **BLANK)
    petals = len(names) <= MAX_PETALS
    # Lines share one scale if the columns appear to have the same unit of measurement.
    axis = 0 if petals or is_table or (som.scale_ != 1).any() else None
    spans = np.ptp(values, axis=axis)
    shares = (values - values.min(axis)) / np.where(spans > 0, spans, 1)
    if petals:
        colours = [PALETTE[at % len(PALETTE)] for at in range(len(names))]
        wedges = [
            wedge(
                places[unit], RADIUS * (0.12 + 0.88 * share), at / len(names), (at + 1) / len(names)
            )
            for (unit, at), share in np.ndenumerate(shares)
        ]
        ax.add_collection(PolyCollection(wedges, facecolors=colours * len(places), linewidths=0))
        draw_wheel(ax, places, names, colours)
    else:
        across = np.broadcast_to(np.linspace(-0.42, 0.42, len(names)), shares.shape)
        lines = places[:, None] + np.dstack([across, 0.3 - 0.6 * shares])
        ax.add_collection(LineCollection(list(lines), colors="C0", linewidths=0.7))
        first, last = literals([names[0], names[-1]])
        entry = Line2D(
            [], [], color="C0", label=f"the {len(names)} features, from {first} to {last}"
        )
        ax.legend(handles=[entry], loc="lower right", bbox_to_anchor=(1, 1), frameon=False)
    return ax
