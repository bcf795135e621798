"""Farthest-point landmarks."""

from collections.abc import Callable

import numpy as np

from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.paths.dijkstra import adjacency_of, dijkstra
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.nearest_points import make_index
from uncrease_ref.spaces.space import EUCLIDEAN, Space

RdistsFrom = Callable[[int], Floats]  # one row to all rows


def rdists_in(points: SearchIndex | None, graph: Graph) -> RdistsFrom:
    """Measure between the points if there are any, and else along the graph."""
    if points is not None:
        return points.rdists_from_row
    adjacency = adjacency_of(graph)
    return lambda row: dijkstra(adjacency, row)


def choose_landmarks(
    rdists: RdistsFrom, candidates: Indices, count: int, stage: str, execution: Execution
) -> Indices:
    """Take the first candidate, then always the farthest, until only copies are left."""
    coverage = np.full(len(candidates), np.inf)
    landmarks = [int(candidates[0])]
    while len(landmarks) < count:
        execution.report(stage, len(landmarks) / count)
        coverage = np.minimum(coverage, rdists(landmarks[-1])[candidates])
        farthest = int(coverage.argmax())
        if coverage[farthest] == 0:
            break
        landmarks.append(int(candidates[farthest]))
    return np.array(landmarks, np.int64)


def farthest_point_landmarks(
    X: Samples, count: int, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Indices:
    """Take row 0, then always the row farthest from those chosen, until only copies are left."""
    points = make_index("X", X, space)
    check_range("count", count, 1, points.size)
    rows = np.arange(points.size)
    return choose_landmarks(points.rdists_from_row, rows, count, "landmarks", execution)
