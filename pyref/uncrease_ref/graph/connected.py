"""Turns neighbour lists into a connected, undirected graph."""

import numpy as np

from uncrease_ref.graph.bridges import find_bridges
from uncrease_ref.graph.edges import Edges, Graph, graph_of
from uncrease_ref.graph.rings import ring_bridges
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.nearest_points import make_index
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.metric import NO_SHARED_COLUMNS
from uncrease_ref.spaces.space import EUCLIDEAN, Space


def check_neighbor_count(name: str, k: int, rows: int) -> None:
    check_range(name, k, 1)
    if k >= rows:
        raise ValueError(
            f"{name}={k} is too many for {rows} rows (n_samples={rows}): the limit is {rows - 1}"
        )


def check_related(rows: Indices, rdists: Floats) -> None:
    for row in rows[rdists == NO_SHARED_COLUMNS][:1]:
        raise ValueError(
            f"row {row} of X shares an observed column with too few other rows to find its"
            " neighbours; drop the rows or the columns that are mostly missing"
        )


def connected(
    points: SearchIndex, chosen: Neighbors, exact: bool, close_rings: bool, execution: Execution
) -> Graph:
    """Build the graph of these lists and of their bridges, in the index's scaled units."""
    n, k = chosen.indices.shape
    tree = sorted(find_bridges(points, chosen, exact, execution))
    bridges = tree + ring_bridges(points, chosen, tree) if close_rings else tree
    ends = np.array([link[1:] for link in bridges], np.int64).reshape(-1, 2)
    rows = np.concatenate([np.repeat(np.arange(n), k), ends[:, 0]])
    others = np.concatenate([chosen.indices.ravel(), ends[:, 1]])
    rdists = np.concatenate([chosen.rdists.ravel(), [link[0] for link in bridges]])
    check_related(rows, rdists)
    return graph_of(n, Edges(rows, others, points.length(rdists)), len(tree))


def knn_graph(
    X: Samples, k: int, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Graph:
    """Link each row to its k nearest others, then join the components by their shortest edges."""
    points = make_index("X", X, space)
    check_neighbor_count("k", k, points.size)
    graph = connected(points, points.nearest_others(k, execution), True, False, execution)
    return graph._replace(weights=unscale(graph.weights, points.scale))
