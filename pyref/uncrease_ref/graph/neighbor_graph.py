"""The connected neighbour graph of an index."""

import numpy as np

from uncrease_ref.graph.bridges import Link, find_bridges
from uncrease_ref.graph.edges import Edges, Graph, graph_of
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


def assemble(points: SearchIndex, chosen: Neighbors, bridges: list[Link]) -> Graph:
    n, k = chosen.indices.shape
    bridges = sorted(bridges)
    ends = np.array([link[1:] for link in bridges], np.int64).reshape(-1, 2)
    rows = np.concatenate([np.repeat(np.arange(n), k), ends[:, 0]])
    others = np.concatenate([chosen.indices.ravel(), ends[:, 1]])
    rdists = np.concatenate([chosen.rdists.ravel(), [link[0] for link in bridges]])
    for row in rows[rdists == NO_SHARED_COLUMNS][:1]:
        raise ValueError(
            f"row {row} of X shares an observed column with too few other rows to find its"
            " neighbours; drop the rows or the columns that are mostly missing"
        )
    return graph_of(n, Edges(rows, others, points.length(rdists)), len(bridges))


def neighbor_graph(points: SearchIndex, k: int, execution: Execution) -> Graph:
    """Build the connected k-nearest-neighbour graph, with weights in the index's scaled units."""
    if k == 0:
        return Graph(np.zeros(points.size + 1, np.int64), np.zeros(0, np.int32), np.zeros(0), 0)
    return connected(points, points.nearest_others(k, execution), execution)


def connected(points: SearchIndex, chosen: Neighbors, execution: Execution) -> Graph:
    """Build the graph of exact or approximate neighbour lists, adding bridges to connect it."""
    return assemble(points, chosen, find_bridges(points, chosen, execution))


def knn_graph(
    X: Samples, k: int, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Graph:
    """Link each row to its k nearest others, then join the components by their shortest edges."""
    points = make_index("X", X, space)
    check_neighbor_count("k", k, points.size)
    graph = neighbor_graph(points, k, execution)
    return graph._replace(weights=unscale(graph.weights, points.scale))
