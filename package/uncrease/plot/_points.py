"""Scatter plots of an embedding, and of the data under a graph of prototypes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from uncrease._io.samples import columns_of
from uncrease.plot._keys import add_key, as_values, class_key, key_for, literal, name_of
from uncrease.plot._models import axes_for, column_of, features_of
from uncrease_ref import Floats


def draw_dots(ax: Axes, points: Floats, colours: Any) -> None:
    style: dict[str, Any] = {"s": np.clip(20_000 / len(points), 0.3, 20), "linewidths": 0}
    style.update(c=colours, rasterized=True)
    ax.scatter(*points.T, **style)


def embedding(
    model: Any, *, color: ArrayLike | None = None, landmarks: bool = True, ax: Axes | None = None
) -> Axes:
    """Draw an Isomap's first two coordinates.

    A one-dimensional embedding is plotted against the row index.

    Parameters
    ----------
    model : LandmarkIsomap
        A fitted model.
    color : array-like of shape (n,), optional
        A number or a label for each training row.
    landmarks : bool, default=True
        Draw a ring around each landmark.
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
    draw_dots(ax, points, key and key.colours)
    ring: dict[str, Any] = {"s": 22, "facecolors": "none", "edgecolors": "k", "linewidths": 0.6}
    rings = (
        [ax.scatter(*points[model.landmarks_].T, label="landmarks", **ring)] if landmarks else []
    )
    if key:
        width, height = np.ptp(points, axis=0)
        add_key(ax, key, name_of(color), below=flat and width > 1.5 * height, more=rings)
    elif rings:
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderpad=0)
    ax.set(xlabel="axis 0", ylabel="axis 1" if flat else "row", aspect="equal" if flat else "auto")
    return ax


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
