"""Shortest paths from many landmarks."""

from collections.abc import Iterator

import numpy as np

from uncrease_ref.graph.edges import Graph, check_graph
from uncrease_ref.graph.paths.dijkstra import Adjacency, adjacency_of, dijkstra
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_indices
from uncrease_ref.numeric.execution import DEFAULT, Execution

RUN = 32  # part of the order of the sums, and so of the results
PIVOTS = 4  # enough coordinates to tell apart the landmarks of a sheet or a solid


def bisect(places: Floats, members: Indices) -> Indices:
    own = places[:, members]
    low, high = own.min(1), own.max(1)
    if len(members) <= RUN:
        off_centre = np.abs(own - (low + high)[:, None] / 2).max(0)
        return members[np.lexsort((members, off_centre))]
    members = members[np.lexsort((members, own[(high - low).argmax()]))]
    cut = -(-len(members) // RUN) // 2 * RUN
    return np.concatenate([bisect(places, members[:cut]), bisect(places, members[cut:])])


def group_landmarks(adjacency: Adjacency, landmarks: Indices) -> Indices:
    """Permute the landmarks so that each run of 32 is close together, its central one first.

    Sums over the landmarks go in this order. The native core may then solve any number of
    neighbours at once, and add them up without keeping them.
    """
    order = np.arange(len(landmarks))
    if len(landmarks) <= RUN:
        return order
    places = np.array([dijkstra(adjacency, p)[landmarks] for p in landmarks[:PIVOTS].tolist()])
    return bisect(places, order)


def each_geodesic(
    adjacency: Adjacency, sources: Indices, stage: str, execution: Execution
) -> Iterator[Floats]:
    for position, source in enumerate(sources.tolist()):
        execution.report(stage, position / len(sources))
        yield dijkstra(adjacency, source)


def landmark_geodesics(graph: Graph, landmarks: Indices, execution: Execution = DEFAULT) -> Floats:
    """Give shortest-path lengths, one row per landmark; infinity where there is no path."""
    check_graph(graph)
    n = graph.size
    check_indices("landmarks", landmarks, n)
    rows = each_geodesic(adjacency_of(graph), landmarks, "geodesics", execution)
    return np.fromiter(rows, np.dtype((np.float64, (n,))), len(landmarks))
