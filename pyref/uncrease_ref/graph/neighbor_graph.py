"""The connected neighbour graph of a point set."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from uncrease_ref.graph.bridges import Link, find_bridges
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.spaces.nearest import make_point_set
from uncrease_ref.spaces.neighbors import Neighbors
from uncrease_ref.spaces.point_set import PointSet
from uncrease_ref.spaces.space import EUCLIDEAN, Space


class Graph(NamedTuple):
    """An undirected graph in compressed sparse rows.

    Row r's neighbours are ``indices[indptr[r]:indptr[r + 1]]``, ascending, and ``weights`` holds
    their distances. Both ends list each edge. ``n_bridges`` edges were added to connect it.
    """

    indptr: Indices
    indices: NDArray[np.int32]
    weights: Floats
    n_bridges: int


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
    both_ways = np.concatenate([rows * n + others, others * n + rows])
    edges, first = np.unique(both_ways, return_index=True)
    indptr = np.searchsorted(edges, np.arange(n + 1) * n).astype(np.int64)
    weights = points.length(keys[first % len(keys)])
    return Graph(indptr, (edges % n).astype(np.int32), weights, len(bridges))


def neighbor_graph(points: PointSet, k: int, execution: Execution) -> Graph:
    """Build the graph, with weights in the set's scaled lengths."""
    if k == 0:
        return Graph(np.zeros(points.size + 1, np.int64), np.zeros(0, np.int32), np.zeros(0), 0)
    chosen = points.nearest_others(k, execution)
    return assemble(points, chosen, find_bridges(points, chosen, execution))


def check_graph(graph: Graph) -> None:
    """Require what neighbor_graph guarantees, apart from connectedness."""
    indptr, indices, weights, _ = graph
    n = len(indptr) - 1
    rises = n >= 1 and indptr[0] == 0 and (np.diff(indptr) >= 0).all()
    if not rises or not indptr[n] == len(indices) == len(weights):
        raise ValueError(
            "graph.indptr must rise from 0 to the length of graph.indices and graph.weights"
        )
    if not ((weights >= 0) & (weights < 2.0**990)).all():  # so that no path's length overflows
        raise ValueError("graph.weights must be at least 0 and below 1e298")
    rows = np.repeat(np.arange(n), np.diff(indptr))
    back = np.argsort(indices, kind="stable")
    if not (
        (indices[back] == rows).all()
        and (rows[back] == indices).all()
        and (weights[back] == weights).all()
        and (np.diff(rows * n + indices) > 0).all()
    ):
        raise ValueError(
            "graph must list each edge at both ends, with one weight, in ascending order"
        )


def knn_graph(X: Floats, k: int, space: Space = EUCLIDEAN, execution: Execution = DEFAULT) -> Graph:
    """Link each row to its k nearest others, then join the components by their shortest edges."""
    points = make_point_set("X", X, space)
    check_neighbor_count("k", k, len(X))
    graph = neighbor_graph(points, k, execution)
    return graph._replace(weights=unscale(graph.weights, points.scale))
