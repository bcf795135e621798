"""The index of each space, and the public nearest-point search."""

from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_not_empty, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples, without_weights
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.search.index import MetricIndex, SearchIndex
from uncrease_ref.search.precomputed_index import PrecomputedIndex, as_distances
from uncrease_ref.spaces.boundary import check_space
from uncrease_ref.spaces.columns import check_columns_observed
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space


class Nearest(NamedTuple):
    """Per query, its k nearest points by (distance, index)."""

    indices: Indices
    distances: Floats


def make_index(name: str, X: Samples, space: Space) -> SearchIndex:
    check_not_empty(name, X)
    cells = without_weights(name, X)
    if space.kind == "precomputed":
        check_space(space, X.shape[1])
        return PrecomputedIndex(name, as_distances(name, cells))
    rows = Rows(name, cells, space)
    check_columns_observed(rows)
    return MetricIndex(rows, space)


def nearest_points(
    points: Samples,
    queries: Samples,
    k: int,
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> Nearest:
    """Find the k nearest points of each query."""
    index = make_index("points", points, space)
    check_range("k", k, 1, index.size)
    found = index.nearest_to("queries", without_weights("queries", queries), k, execution)
    return Nearest(found.indices, unscale(index.length(found.rdists), index.scale))
