"""The dendrogram of a model's cluster tree."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._choices import Linkage
from uncrease._io.values import as_integer, as_optional_integer
from uncrease.plot._fonts import legible
from uncrease.plot._keys import add_key, class_key
from uncrease.plot._models import axes_for

HEIGHTS = {
    "graph": "strength and size of the split (log scale)",
    "ward": "Ward's distance",
    "average": "mean distance",
}
ABOVE_CUT = "0.35"


def leaves_under(node: int, children: dict[int, list[int]]) -> list[int]:
    """List the leaves from left to right, without recursion, since a tree may be very deep."""
    leaves, waiting = [], [node]
    while waiting:
        node = waiting.pop()
        if node in children:
            waiting += children[node][::-1]
        else:
            leaves.append(node)
    return leaves


@legible
def dendrogram(
    model: Any,
    X: ArrayLike | None = None,
    n_clusters: int | None = None,
    *,
    linkage: Linkage = "graph",
    n_leaves: int = 40,
    ax: Axes | None = None,
) -> Axes:
    """Draw the top of a model's cluster tree, with one colour for each cluster.

    Parameters
    ----------
    model : estimator
        A fitted GraphClustering, Neural Gas or self-organising map.
    X : array-like or sparse matrix of shape (n, p), optional
        The rows, which a gas or a map needs.
    n_clusters : int, optional
        Where to cut the tree. By default the number is chosen from the data.
    linkage : {"graph", "ward", "average"}, default="graph"
        As in ``cluster_prototypes``.
    n_leaves : int, default=40
        The number of branches to draw, or more if there are more clusters. Each is labelled with
        its number of rows.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. By default, a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes that was drawn on.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> from uncrease import KohonenSOM, plot
    >>> X = load_digits().data
    >>> ax = plot.dendrogram(KohonenSOM().fit(X), X)
    """
    ref.check_range("n_leaves", as_integer("n_leaves", n_leaves), 1)
    if hasattr(model, "cut"):
        check_is_fitted(model)
        tree, linkage = model._model_.tree, "graph"
        rows = [1] * len(tree.masses)
    elif not hasattr(model, "cluster_tree"):
        raise TypeError(
            f"model must be a GraphClustering, a gas or a map, but is a {type(model).__name__}"
        )
    elif X is None:
        raise TypeError("the tree of a gas or a map needs the rows X")
    else:
        tree = model._cluster_tree(X, linkage, None)
        rows = np.bincount(np.asarray(model.predict(X)), minlength=len(tree.masses)).tolist()
    clusters = model._runner().twin(ref.cut_tree)(
        tree, as_optional_integer("n_clusters", n_clusters)
    )
    count, found = len(clusters), int(clusters.max()) + 1
    real = 1 + int(np.count_nonzero(tree.strengths > ref.NO_STRENGTH))
    shown = max(found, min(n_leaves, real))
    ax, key = axes_for(model, ax), class_key(clusters, list(range(found)))

    # Nodes are numbered as in the linkage matrix: the rows or prototypes, and then the joins.
    colours: list[Any] = list(key.colours)
    heights, children = [0.0] * count, dict[int, list[int]]()
    for step, (*pair, height, _) in enumerate(tree.merges.tolist()):
        a, b = map(int, pair)
        rows.append(rows[a] + rows[b])
        colours.append(colours[a] if step < count - found else ABOVE_CUT)
        heights.append(height)
        if step >= count - shown:
            children[count + step] = [a, b]
    leaves = leaves_under(len(rows) - 1, children)
    places = {leaf: float(place) for place, leaf in enumerate(leaves)}
    bottom = 0.8 * min((heights[node] for node in children), default=0)
    lines, line_colours = [], []
    for node, pair in children.items():
        places[node] = (places[pair[0]] + places[pair[1]]) / 2
        for child in pair:
            start = heights[child] if child in children else bottom
            x, top = places[child], heights[node]
            lines += [[(x, start), (x, top)], [(x, top), (places[node], top)]]
            line_colours += [colours[child], colours[node]]
    ax.add_collection(LineCollection(lines, colors=line_colours, linewidths=1.5))
    ax.autoscale()
    ax.set_xticks(range(len(leaves)), [f"{rows[leaf]:,}" for leaf in leaves], rotation=90, size=8)
    ax.set(xlabel="rows in each branch", ylabel=HEIGHTS[linkage], ylim=(bottom, None))
    if found > 1:
        add_key(ax, key, "cluster")
    return ax
