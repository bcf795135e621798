"""The connected neighbour graph of a point set."""

import numpy as np

from uncrease_ref.graph.bridges import Link, find_bridges
from uncrease_ref.graph.edges import Edges, Graph, graph_of
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.spaces.nearest import make_point_set
from uncrease_ref.spaces.neighbors import Neighbors
from uncrease_ref.spaces.point_set import PointSet
from uncrease_ref.spaces.space import EUCLIDEAN, Space


def check_neighbor_count(name: str, k: int, rows: int) -> None:
    check_range(name, k, 1)
    if k >= rows:
        raise ValueError(
            f"{name}={k} is too many for {rows} rows (n_samples={rows}): the limit is {rows - 1}"
        )


def assemble(points: PointSet, chosen: Neighbors, bridges: list[Link]) -> Graph:
    n, k = chosen.indices.shape
    ends = np.array([link[1:] for link in bridges], np.int64).reshape(-1, 2)
    rows = np.concatenate([np.repeat(np.arange(n), k), ends[:, 0]])
    others = np.concatenate([chosen.indices.ravel(), ends[:, 1]])
    keys = np.concatenate([chosen.keys.ravel(), [link[0] for link in bridges]])
    return graph_of(n, Edges(rows, others, points.length(keys)), len(bridges))


def neighbor_graph(points: PointSet, k: int, execution: Execution) -> Graph:
    """Build the graph, with weights in the set's scaled lengths."""
    if k == 0:
        return Graph(np.zeros(points.size + 1, np.int64), np.zeros(0, np.int32), np.zeros(0), 0)
    chosen = points.nearest_others(k, execution)
    return assemble(points, chosen, find_bridges(points, chosen, execution))


def knn_graph(X: Floats, k: int, space: Space = EUCLIDEAN, execution: Execution = DEFAULT) -> Graph:
    """Link each row to its k nearest others, then join the components by their shortest edges."""
    points = make_point_set("X", X, space)
    check_neighbor_count("k", k, len(X))
    graph = neighbor_graph(points, k, execution)
    return graph._replace(weights=unscale(graph.weights, points.scale))
