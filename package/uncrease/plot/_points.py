"""Scatter plots of an embedding, and of the data under a graph of prototypes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike

from uncrease._io.samples import columns_of
from uncrease.plot._fonts import legible
from uncrease.plot._keys import add_key, as_values, class_key, key_for, literal, name_of
from uncrease.plot._models import axes_for, column_of, features_of
from uncrease.plot._names import is_crowded, named_places, write_names
from uncrease_ref import Floats

# Beyond this many rows, dots hide each other, and those drawn last would colour the picture.
MOST_DOTS = 30_000
MOST_PIXELS = 500  # along the longer side of a density image


def draw_density(ax: Axes, points: Floats, colours: Any) -> None:
    """Give each pixel the mean colour of its rows, and more opacity the more rows it has."""
    low, sides = points.min(0), np.ptp(points, axis=0)
    sides[sides == 0] = 1
    longer = min(MOST_PIXELS, int(np.sqrt(len(points))))  # so that few pixels are empty by chance
    shape = np.maximum(np.rint(longer * sides / sides.max()).astype(np.int64), longer // 4)
    x, y = np.minimum((points - low) / sides * shape, shape - 1).astype(np.int64).T
    pixels, size = y * shape[0] + x, int(shape.prod())
    counts = np.bincount(pixels, minlength=size)
    channels = np.broadcast_to(to_rgba_array("C0" if colours is None else colours), (len(x), 4)).T
    image = [np.bincount(pixels, own, size) / np.maximum(counts, 1) for own in channels[:3]]
    full = np.log1p(np.quantile(counts[counts > 0], 0.9))
    image.append(np.where(counts > 0, 0.3 + 0.7 * np.log1p(counts) / full, 0))
    extent = low[0], low[0] + sides[0], low[1], low[1] + sides[1]
    rgba = np.stack(image, 1).reshape(shape[1], shape[0], 4).clip(0, 1)
    ax.imshow(rgba, origin="lower", extent=extent, aspect="auto")
    ax.use_sticky_edges = False
    ax.autoscale()


def draw_dots(ax: Axes, points: Floats, colours: Any) -> None:
    if len(points) > MOST_DOTS and points.shape[1] == 2 and np.isfinite(points).all():
        draw_density(ax, points, colours)
        return
    style: dict[str, Any] = {"s": np.clip(20_000 / len(points), 0.3, 20), "linewidths": 0}
    style.update(c=colours, rasterized=True)
    ax.scatter(*points.T, **style)


@legible
def embedding(
    model: Any, *, color: ArrayLike | None = None, landmarks: bool = True, ax: Axes | None = None
) -> Axes:
    """Draw the first two coordinates of an embedding.

    A one-dimensional embedding is plotted against the row index. More than 30,000 rows are drawn as
    a density image, in which each pixel has the mean colour of its rows. Classes that are too many
    for a legend have their names written on the picture.

    Parameters
    ----------
    model : LandmarkIsomap or NeighborEmbedding
        A fitted model.
    color : array-like of shape (n,), optional
        A number or a label for each training row.
    landmarks : bool, default=True
        Draw a ring around each landmark of an Isomap.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. By default, a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes that was drawn on.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> from uncrease import LandmarkIsomap, plot
    >>> X, turn = make_swiss_roll(1000, random_state=0)
    >>> ax = plot.embedding(LandmarkIsomap().fit(X), color=turn)
    """
    ax = axes_for(model, ax)
    x, flat = model.embedding_[:, 0], model.embedding_.shape[1] > 1
    points = np.column_stack([x, model.embedding_[:, 1] if flat else np.arange(len(x))])
    key = None if color is None else key_for(as_values("color", color, len(x)))
    names = (
        named_places(as_values("color", color, len(x)), points)
        if flat and key and is_crowded(key)
        else None
    )
    draw_dots(ax, points, names.colours[names.codes] if names else key and key.colours)
    landmarks = landmarks and hasattr(model, "landmarks_")
    ring: dict[str, Any] = {"s": 22, "facecolors": "none", "edgecolors": "k", "linewidths": 0.6}
    rings = (
        [ax.scatter(*points[model.landmarks_].T, label="landmarks", **ring)] if landmarks else []
    )
    if key and not names:
        width, height = np.ptp(points, axis=0)
        add_key(ax, key, name_of(color), below=flat and width > 1.5 * height, more=rings)
    elif rings:
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderpad=0)
    ax.set(xlabel="axis 0", ylabel="axis 1" if flat else "row", aspect="equal" if flat else "auto")
    if names:
        write_names(ax, names, name_of(color))
    return ax


@legible
def prototype_graph(
    model: Any,
    X: ArrayLike | None = None,
    *,
    features: Sequence[int | str] | None = None,
    color: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the prototypes and their edges over the data.

    Parameters
    ----------
    model : estimator
        A fitted Neural Gas or self-organising map.
    X : array-like of shape (n, p), optional
        The data to draw beneath the graph.
    features : sequence of int or str, optional
        The indices or names of two features, or of three for a 3-D Axes. By default, the first
        features are used.
    color : array-like of shape (n,), optional
        A number or a label for each row of X.
    clusters : array-like of shape (K,), optional
        The cluster of each prototype, which sets its colour unless `color` is given. The default is
        ``node_clusters_`` for a Growing Neural Gas, and otherwise the clusters found in X. A single
        cluster is not coloured.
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
    >>> ax = plot.prototype_graph(som, X, features=[2, 3])
    """
    if hasattr(model, "som_"):
        raise TypeError("a TableMap has no such graph; draw it with hits or component_planes")
    ax, names = axes_for(model, ax), list(features_of(model))
    axes = "xyz" if ax.name == "3d" else "xy"
    chosen = [i % len(names) for i in range(len(axes))] if features is None else features
    if len(chosen) != len(axes):
        raise ValueError(f"features={features!r} must name {len(axes)} features for this Axes")
    columns, key = [column_of(names, feature) for feature in chosen], None
    if X is not None:
        data = columns_of(model._samples(X, reset=False), columns)
        key = None if color is None else key_for(as_values("color", color, len(data)))
        draw_dots(ax, data, key.colours if key else "0.7")
    elif color is not None:
        raise ValueError("color is for the rows of X, so pass X too")
    edges, grid = model.edges_, getattr(model, "_grid_", None)
    if grid is not None and not grid.is_hexagonal:  # diagonals would hide the mesh
        edges = edges[(np.diff(np.divmod(edges, grid.width)) == 0).any(0)[:, 0]]
    nodes = model._flat_prototypes()[:, columns]
    strokes = np.pad(nodes[edges], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
    ax.plot(*strokes.reshape(-1, len(axes)).T, color="0.25", linewidth=0.6)
    if clusters is None:
        clusters = getattr(model, "node_clusters_", None)
    if clusters is None and X is not None and key is None:
        clusters = model.cluster_prototypes(X)
    style: dict[str, Any] = {"s": np.clip(2500 / len(nodes), 1, 36), "c": "k", "zorder": 3}
    if key:
        add_key(ax, key, name_of(color))
    elif clusters is not None:
        groups = class_key(as_values("clusters", clusters, len(nodes)))
        if len(groups.classes) > 1:
            style["c"] = groups.colours
            add_key(ax, groups, "cluster")
    ax.scatter(*nodes.T, linewidths=0, **style)
    ax.set(**{f"{a}label": literal(names[column]) for a, column in zip(axes, columns, strict=True)})
    return ax
