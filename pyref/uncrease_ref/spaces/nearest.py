"""Point sets for every space, and the public nearest-point search."""

from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_not_empty, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.spaces.flat_points import FlatPoints
from uncrease_ref.spaces.manifold_points import ManifoldPoints
from uncrease_ref.spaces.point_set import PointSet
from uncrease_ref.spaces.precomputed_points import PrecomputedPoints
from uncrease_ref.spaces.space import EUCLIDEAN, Space


class Nearest(NamedTuple):
    """Per query, its k nearest points by (distance, index)."""

    indices: Indices
    distances: Floats


def make_point_set(name: str, X: Floats, space: Space) -> PointSet:
    check_not_empty(name, X)
    if space.kind == "precomputed":
        return PrecomputedPoints(name, X)
    if space.is_manifold:
        return ManifoldPoints(name, X, space)
    return FlatPoints(name, X, space.kind)


def nearest_points(
    points: Floats,
    queries: Floats,
    k: int,
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> Nearest:
    """Find the k nearest points of each query."""
    point_set = make_point_set("points", points, space)
    check_range("k", k, 1, len(points))
    found = point_set.nearest_to("queries", queries, k, execution)
    return Nearest(found.indices, unscale(point_set.length(found.keys), point_set.scale))
