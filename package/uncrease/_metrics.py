"""From a ``metric`` argument to the space that the backends take."""

from typing import Any

import uncrease_ref as ref
from uncrease._inputs import as_floats
from uncrease.manifolds import Manifold
from uncrease_ref.spaces.manifolds import point_shape
from uncrease_ref.spaces.space import FLAT_KINDS

Metric = str | Manifold


def as_space(metric: Metric) -> ref.Space:
    if isinstance(metric, Manifold):
        return metric.space
    if isinstance(metric, str) and metric in FLAT_KINDS:
        return ref.Space(str(metric))
    raise ValueError(
        f"metric={metric!r} must be one of {', '.join(map(repr, FLAT_KINDS))}, or a manifold"
        " from uncrease.manifolds"
    )


def manifold_space(manifold: Manifold) -> ref.Space:
    if not isinstance(manifold, Manifold):
        raise TypeError(f"manifold={manifold!r} must be a manifold from uncrease.manifolds")
    return manifold.space


def flatten_points(name: str, X: Any, space: ref.Space) -> Any:
    """Turn a stack of a manifold's matrices into rows. Anything else passes as it is."""
    if not space.is_manifold or getattr(X, "ndim", None) == 2:
        return X
    points = X if hasattr(X, "reshape") and hasattr(X, "ndim") else as_floats(name, X)
    shape = point_shape(space)
    if points.ndim != 2 and points.shape[1:] != shape:
        raise ValueError(
            f"{name} has shape {points.shape}, but needs one point of shape {shape} per sample,"
            " or its entries in one row"
        )
    return points if points.ndim == 2 else points.reshape(len(points), shape[0] * shape[1])
