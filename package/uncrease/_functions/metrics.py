"""Convert a ``metric`` argument to the Space that the backends take."""

from typing import Any, Literal

import uncrease_ref as ref
from uncrease._choices import FlatMetric
from uncrease._io.samples import is_sparse
from uncrease._io.values import as_floats
from uncrease.manifolds import Manifold
from uncrease_ref import Floats, point_shape

Metric = FlatMetric | Manifold
GraphMetric = Metric | Literal["precomputed"]


def as_space(metric: GraphMetric, precomputed: bool = True) -> ref.Space:
    names = [*ref.FLAT_METRICS, *["precomputed"] * precomputed]
    if isinstance(metric, Manifold):
        return metric.space
    if isinstance(metric, str) and metric in names:
        return ref.Space(str(metric))
    raise ValueError(
        f"metric={metric!r} must be one of {', '.join(map(repr, names))}, or a manifold"
        " from uncrease.manifolds"
    )


def manifold_space(manifold: Manifold | None) -> ref.Space:
    if manifold is None:
        return ref.Space()
    if not isinstance(manifold, Manifold):
        raise TypeError(f"manifold={manifold!r} must be a manifold from uncrease.manifolds")
    return manifold.space


def flatten_points(name: str, X: Any, space: ref.Space) -> Any:
    """Flatten an array of matrix-valued points to rows. Return any other input unchanged."""
    if not space.is_manifold or is_sparse(X) or len(getattr(X, "shape", ())) == 2:
        return X
    points = X if hasattr(X, "reshape") and hasattr(X, "ndim") else as_floats(name, X)
    shape = point_shape(space)
    if points.ndim != 2 and points.shape[1:] != shape:
        raise ValueError(
            f"{name} has shape {points.shape}, but needs one point of shape {shape} per sample,"
            " or its entries in one row"
        )
    return points if points.ndim == 2 else points.reshape(len(points), shape[0] * shape[1])


def as_points(rows: Floats, space: ref.Space) -> Floats:
    """Reshape each row to the shape of a point of the manifold."""
    return rows.reshape(len(rows), *point_shape(space)) if space.is_manifold else rows
