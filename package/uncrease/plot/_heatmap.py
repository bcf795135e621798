"""A heat map of clusters by the columns in which they differ."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._io.cells import is_missing
from uncrease._io.samples import columns_of
from uncrease._io.values import as_integer
from uncrease._tables.encoder.columns import CategoryColumn
from uncrease._tables.encoder.features import Coded
from uncrease._tables.encoder.fitting import plain_column
from uncrease._tables.map.formatting import percent, written
from uncrease._tables.map.heat import STRONGEST, hottest
from uncrease._tables.map.profile import Profiles
from uncrease._tables.schema.frames import as_table
from uncrease.plot._fonts import legible
from uncrease.plot._keys import as_values, literal, literals

MOST_CLUSTERS = 60
MOST_WRITTEN = 14  # clusters, beside which the figures fit into their cells


def profiles_of(model: Any, X: Any, clusters: Any) -> tuple[Profiles, list[Any]]:
    """Total the columns in each cluster, and name the clusters."""
    if hasattr(model, "som_"):
        if clusters is not None:
            raise ValueError("a TableMap has its own clusters; choose others with set_clusters")
        return model._profiles(as_table(X)), model._cluster_values().tolist()
    given = "the fitted clustering" if clusters is None else "clusters"
    if clusters is None:
        if not (is_graph := hasattr(model, "cut")) and not hasattr(model, "cluster_prototypes"):
            raise TypeError(f"a {type(model).__name__} has no clusters; pass some as clusters=")
        clusters = model.labels_ if is_graph else model.cluster_prototypes(X)[model.predict(X)]
    names = getattr(
        model, "feature_names_in_", [f"feature {i}" for i in range(model.n_features_in_)]
    )
    cells = list(columns_of(model._samples(X, reset=False), list(range(len(names)))).T)
    values = as_values(given, clusters, len(cells[0]))
    listed = values.tolist()
    found = list({value for value in listed if not is_missing(value)})
    found.sort(key=lambda value: (isinstance(value, str), value))
    places = {value: at for at, value in enumerate(found)}
    labels = np.array([places.get(value, -1) for value in listed], np.int64)
    columns = [plain_column(name, own) for name, own in zip(names, cells, strict=True)]
    return Profiles(Coded(columns, cells), labels, len(found)), found


@legible
def heatmap(
    model: Any,
    X: Any,
    *,
    clusters: ArrayLike | None = None,
    n_lines: int = 20,
    ax: Axes | None = None,
) -> Axes:
    """Show which columns set the clusters apart.

    Each cell has a cluster's mean, or its share of a level. It is red where that is above the
    figure of all rows, and blue where it is below.

    Parameters
    ----------
    model : TableMap, GraphClustering, or a map or a gas
        A fitted model.
    X : DataFrame or array-like of shape (n, p)
        The rows. For a GraphClustering, they are those that it was fitted on.
    clusters : array-like of shape (n,), optional
        A cluster or a name for each row, in place of the model's. A TableMap takes none.
    n_lines : int, default=20
        The most columns and levels to show. Those in which the clusters differ most are chosen.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. By default, a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes that was drawn on.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from uncrease import TableMap, plot
    >>> wines = load_wine(as_frame=True).data
    >>> ax = plot.heatmap(TableMap().fit(wines), wines)
    """
    check_is_fitted(model)
    ref.check_range("n_lines", as_integer("n_lines", n_lines), 1)
    profiles, names = profiles_of(model, X, clusters)
    if len(names) > MOST_CLUSTERS:
        raise ValueError(f"there are {len(names):,} clusters, and at most {MOST_CLUSTERS} fit")
    columns = list(zip(profiles.columns.columns, profiles.tallies, strict=True))
    if not (lines := hottest(columns, profiles.sizes.astype(np.float64), 1, n_lines)):
        raise ValueError("the rows have no column of numbers or levels to show")
    if ax is None:
        from matplotlib import pyplot

        size = min(4.5 + 0.75 * len(names), 15), 2 + 0.27 * len(lines)
        ax = pyplot.subplots(figsize=size, layout="constrained")[1]
    excess = np.array([line.excess for line in lines])
    image = ax.imshow(excess, "RdBu_r", vmin=-STRONGEST, vmax=STRONGEST, aspect="auto")
    ax.figure.colorbar(
        image, ax=ax, label="standard deviations from all rows", extend="both", aspect=30
    )
    for (row, at), own in np.ndenumerate(excess if len(names) <= MOST_WRITTEN else excess[:0]):
        _, column, values, _ = lines[row].figure
        if not np.isnan(own):
            is_share, value = isinstance(column, CategoryColumn), values.item(at)
            text = percent(value) if is_share else written(column, value)
            colour = "white" if abs(own) > 0.7 * STRONGEST else "black"
            ax.text(
                at, row, literal(text), ha="center", va="center", color=colour, fontsize="small"
            )
    titles = [
        f"{name} ({size:,})" for name, size in zip(literals(names), profiles.sizes, strict=True)
    ]
    ax.set_xticks(range(len(names)), titles, rotation=35, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(lines)), literals([line.figure.name for line in lines]))
    ax.set_xlabel("cluster (rows)")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
