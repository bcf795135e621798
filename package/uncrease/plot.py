"""Pictures of fitted models. Each function draws on `ax`, or on a new Axes, and returns it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

try:
    from matplotlib.axes import Axes
    from matplotlib.collections import PolyCollection
    from matplotlib.ticker import MaxNLocator
except ImportError as error:
    raise ImportError("plots need matplotlib: install uncrease with its 'plot' extra") from error

from uncrease._io.samples import columns_of

if TYPE_CHECKING:
    from uncrease._estimators.isomap import LandmarkIsomap
    from uncrease._estimators.prototypes import PrototypeModel, TrainedByEpochs
    from uncrease._estimators.som import SelfOrganisingMap

__all__ = [
    "component_plane",
    "embedding",
    "hits",
    "loss_curve",
    "prototype_graph",
    "residual_variance",
    "u_matrix",
]


def _axes(model: Any, ax: Axes | None) -> Axes:
    check_is_fitted(model)
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def _dot_size(count: int) -> float:
    return float(np.clip(20_000 / count, 0.3, 20))


def _feature(model: Any, feature: int | str) -> tuple[int, str]:
    """Give a feature's column and its name, in which a dollar sign stays a dollar sign."""
    count = model.n_features_in_
    names = list(getattr(model, "feature_names_in_", [f"feature {i}" for i in range(count)]))
    if feature not in names and feature not in range(count):
        raise ValueError(f"feature={feature!r} is neither a name nor a column below {count}")
    column = names.index(feature) if isinstance(feature, str) else feature
    return column, names[column].replace("$", r"\$")


def embedding(
    model: "LandmarkIsomap",
    *,
    color: ArrayLike | None = None,
    landmarks: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the first two coordinates, with a ring around each landmark.

    `color` has one number or label per row. A one-dimensional embedding is drawn against the row.
    """
    ax = _axes(model, ax)
    x, flat = model.embedding_[:, 0], model.embedding_.shape[1] > 1
    y = model.embedding_[:, 1] if flat else np.arange(len(x))
    shades = None if color is None else np.asarray(color)
    if shades is not None and shades.dtype.kind not in "fiu":
        shades = np.unique(shades, return_inverse=True)[1]
    ax.scatter(x, y, s=_dot_size(len(x)), c=shades, linewidths=0, rasterized=True)
    if landmarks:
        chosen = model.landmarks_
        ring: dict[str, Any] = {"facecolors": "none", "edgecolors": "black", "linewidths": 0.6}
        ax.scatter(x[chosen], y[chosen], s=22, label="landmarks", **ring)
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderpad=0)
    ax.set(xlabel="axis 0", ylabel="axis 1" if flat else "row", aspect="equal" if flat else "auto")
    return ax


def residual_variance(model: "LandmarkIsomap", *, ax: Axes | None = None) -> Axes:
    """Draw the residual variance by dimension. Its elbow is the data's own dimension."""
    ax = _axes(model, ax)
    ax.plot(
        np.arange(len(model.residual_variance_)) + 1, model.residual_variance_, "o-", clip_on=False
    )
    ax.set(xlabel="dimensions", ylabel="residual variance", ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def _unit_map(
    som: "SelfOrganisingMap", values: NDArray[Any], label: str, colours: str, ax: Axes
) -> Axes:
    hexagonal = som._grid_.is_hexagonal
    sides = 6 if hexagonal else 4
    angles = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    outline = np.column_stack([np.cos(angles), np.sin(angles)]) / (2 * np.cos(np.pi / sides))
    centres = som.grid_positions_[:, ::-1]
    cells = PolyCollection(
        list(centres[:, None] + outline), array=values.ravel(), cmap=colours, edgecolors="face"
    )
    ax.add_collection(cells)
    (left, top), (right, bottom) = centres.min(0) - 0.6, centres.max(0) + 0.6
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", xlabel="column", ylabel="row")
    height, width = som.grid_shape_
    rows = np.arange(0, height, -(-height // 8))
    ax.set_yticks(centres[rows * width, 1], map(str, rows))
    ax.set_xticks(np.arange(0, width, -(-width // 8)))
    ax.figure.colorbar(cells, ax=ax, label=label, location="bottom" if width > height else "right")
    return ax


def u_matrix(som: "SelfOrganisingMap", *, ax: Axes | None = None) -> Axes:
    """Draw each unit's mean distance to its neighbours. Dark ridges part the clusters."""
    ax = _axes(som, ax)
    return _unit_map(som, som.u_matrix(), "mean distance to touching units", "bone_r", ax)


def component_plane(
    som: "SelfOrganisingMap", feature: int | str, *, ax: Axes | None = None
) -> Axes:
    """Draw one feature of the prototypes, given by column or by name, over the grid."""
    ax = _axes(som, ax)
    column, name = _feature(som, feature)
    return _unit_map(som, som._flat_prototypes()[:, column], name, "viridis", ax)


def hits(som: "SelfOrganisingMap", X: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw how many rows of X each unit wins."""
    ax = _axes(som, ax)
    return _unit_map(som, som.hit_counts(X), "samples", "Blues", ax)


def prototype_graph(
    model: "PrototypeModel",
    X: ArrayLike | None = None,
    *,
    features: Sequence[int | str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the prototypes and their edges over the data.

    `features` are two columns or names, or three for a 3-D Axes; by default the first ones.
    """
    ax = _axes(model, ax)
    axes = "xyz" if ax.name == "3d" else "xy"
    chosen = [i % model.n_features_in_ for i in range(len(axes))] if features is None else features
    if len(chosen) != len(axes):
        raise ValueError(f"features={features!r} must name {len(axes)} features for this Axes")
    columns, names = zip(*(_feature(model, feature) for feature in chosen), strict=True)
    if X is not None:
        data = columns_of(model._samples(X, reset=False), list(columns))
        dots: dict[str, Any] = {"s": _dot_size(len(data)), "c": "0.7", "linewidths": 0}
        ax.scatter(*data.T, rasterized=True, **dots)
    edges, grid = model.edges_, getattr(model, "_grid_", None)  # type: ignore[attr-defined]
    if grid is not None and not grid.is_hexagonal:  # diagonals would hide the mesh
        edges = edges[(np.diff(np.divmod(edges, grid.width)) == 0).any(0)[:, 0]]
    nodes = model._flat_prototypes()[:, columns]
    strokes = np.pad(nodes[edges], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
    ax.plot(*strokes.reshape(-1, len(axes)).T, color="C0", linewidth=0.8)
    ax.plot(*nodes.T, "o", color="C3", markersize=np.clip(40 / len(nodes) ** 0.5, 1, 5))
    ax.set(**{f"{axis}label": name for axis, name in zip(axes, names, strict=True)})
    return ax


def loss_curve(model: "TrainedByEpochs", *, ax: Axes | None = None) -> Axes:
    """Draw the loss by epoch, on a log scale if it spans more than a factor of ten."""
    ax = _axes(model, ax)
    losses = model.loss_history_
    ax.plot(losses, marker="." if len(losses) < 30 else "")
    wide = 0 < 10 * losses.min() < losses.max()
    ax.set(xlabel="epoch", ylabel="loss", yscale="log" if wide else "linear")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax
