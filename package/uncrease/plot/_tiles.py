"""Maps with one colour for each unit."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from uncrease._drawing.lattice import border_lines, centres, tiles
from uncrease.plot._fonts import legible
from uncrease.plot._keys import (
    Key,
    add_key,
    as_values,
    key_for,
    literals,
    name_of,
    number_key,
    ticks_of,
)
from uncrease.plot._models import axes_for, column_of, feature_key, features_of, map_of

MAX_PLANES = 100


def draw_grid(ax: Axes, som: Any, borders: ArrayLike | None, **style: Any) -> None:
    places, (height, width) = centres(som), som.grid_shape_
    ax.add_collection(PolyCollection(list(tiles(som)), linewidths=0.4, **style))
    if borders is not None:
        groups = as_values("borders", borders, len(places)).astype(str)
        lines = list(border_lines(som, groups))
        ax.add_collection(LineCollection(lines, colors="k", lw=1.6, capstyle="round", zorder=3))
    (left, top), (right, bottom) = places.min(0) - 0.62, places.max(0) + 0.62
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", xlabel="column", ylabel="row")
    rows = np.arange(0, height, -(-height // 8))
    ax.set_yticks(places[rows * width, 1], map(str, rows))
    ax.set_xticks(np.arange(0, width, -(-width // 8)))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)


def fill(key: Key) -> dict[str, Any]:
    if (scale := key.scale) is None:
        return {"facecolors": key.colours, "edgecolors": "white"}
    return {
        "array": scale.get_array(),
        "cmap": scale.cmap,
        "norm": scale.norm,
        "edgecolors": "face",
    }


def paint(ax: Axes, som: Any, key: Key, title: str | None, borders: ArrayLike | None) -> Axes:
    draw_grid(ax, som, borders, **fill(key))
    add_key(ax, key, title, below=som.grid_shape_[1] > 1.5 * som.grid_shape_[0])
    return ax


@legible
def units(
    som: Any,
    values: ArrayLike,
    *,
    borders: ArrayLike | None = None,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Colour each unit by a number or a category.

    Parameters
    ----------
    som : KohonenSOM, HeskesSOM or TableMap
        A fitted map.
    values : array-like of shape (units,)
        The value of each unit. Floats, and integers with more than 24 distinct values, get a colour
        bar. Anything else gets a legend.
    borders : array-like of shape (units,), optional
        A group for each unit, such as its cluster. The groups are outlined.
    label : str, optional
        The title of the legend or colour bar. By default, the name of `values` if it is a Series.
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
    >>> ax = plot.units(som, som.label_prototypes(X, y), label="species")
    """
    ax, som = axes_for(som, ax), map_of(som)
    key = key_for(as_values("values", values, len(som.prototypes_)))
    return paint(ax, som, key, label or name_of(values), borders)


@legible
def u_matrix(som: Any, *, borders: ArrayLike | None = None, ax: Axes | None = None) -> Axes:
    """Plot the U-matrix: each prototype's mean distance to its neighbours on the grid.

    Dark ridges separate the clusters.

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
    >>> ax = plot.u_matrix(som, borders=som.cluster_prototypes(X))
    """
    ax, som = axes_for(som, ax), map_of(som)
    key = number_key(som.u_matrix().ravel(), "bone_r")
    return paint(ax, som, key, "mean distance to adjacent units", borders)


@legible
def component_plane(
    som: Any, feature: int | str, *, borders: ArrayLike | None = None, ax: Axes | None = None
) -> Axes:
    """Draw one feature of the prototypes over the grid.

    Parameters
    ----------
    som : KohonenSOM, HeskesSOM or TableMap
        A fitted map.
    feature : int or str
        The index or the name of the feature.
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
    >>> ax = plot.component_plane(som, "petal length (cm)")
    """
    ax, features = axes_for(som, ax), features_of(som)
    name = list(features)[column_of(list(features), feature)]
    return paint(ax, map_of(som), feature_key(som, name, features[name]), name, borders)


@legible
def component_planes(
    som: Any,
    features: Sequence[int | str] | None = None,
    *,
    borders: ArrayLike | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Draw each feature of the prototypes over the grid, all in one figure.

    Parameters
    ----------
    som : KohonenSOM, HeskesSOM or TableMap
        A fitted map.
    features : sequence of int or str, optional
        The indices or names of at most 100 features. By default, all features are drawn.
    borders : array-like of shape (units,), optional
        A group for each unit, such as its cluster. The groups are outlined.
    figure : matplotlib.figure.Figure, optional
        The figure to draw in. By default, a new one is created.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn in.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from uncrease import KohonenSOM, plot
    >>> X, y = load_iris(as_frame=True, return_X_y=True)
    >>> som = KohonenSOM().fit(X)
    >>> figure = plot.component_planes(som)
    """
    check_is_fitted(som)
    model, known, som = som, features_of(som), map_of(som)
    names = list(known)
    names = names if features is None else [names[column_of(names, given)] for given in features]
    if not 0 < len(names) <= MAX_PLANES:
        raise ValueError(f"{len(names)} planes were asked for; pass 1 to {MAX_PLANES} as features")
    width, height = np.ptp(centres(som), axis=0) + 1
    shape = float(np.clip(height / width, 0.25, 2))
    rows = math.ceil(len(names) / math.ceil(math.sqrt(len(names) * 1.3 * shape)))
    columns = math.ceil(len(names) / rows)
    if figure is None:
        from matplotlib import pyplot

        size = 3.1 * columns, (2.2 * shape + 0.45) * rows
        figure = pyplot.figure(figsize=size, layout="constrained")
    for place, (name, title) in enumerate(zip(names, literals(names), strict=True), 1):
        ax, key = figure.add_subplot(rows, columns, place), feature_key(model, name, known[name])
        draw_grid(ax, som, borders, **fill(key))
        if key.scale is None:
            add_key(ax, key, None)
        else:  # attach the bar to the grid, so that a legend in another row cannot displace it
            figure.colorbar(
                key.scale, cax=ax.inset_axes((1.04, 0.05, 0.04, 0.9)), **ticks_of(key.scale)
            )
        ax.set_title(title, fontsize="medium")
        ax.set_axis_off()
    return figure
