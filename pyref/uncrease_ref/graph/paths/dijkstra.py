"""Shortest paths from one source, by Dijkstra's algorithm with a priority queue."""

import heapq
import math
from itertools import pairwise

import numpy as np

from uncrease_ref.graph.edges import Graph
from uncrease_ref.numeric.arrays import Floats

Adjacency = list[list[tuple[int, float]]]  # per node, its (neighbour, weight) pairs


def adjacency_of(graph: Graph) -> Adjacency:
    edges = list(zip(graph.indices.tolist(), graph.weights.tolist(), strict=True))
    return [edges[first:last] for first, last in pairwise(graph.indptr.tolist())]


def dijkstra(adjacency: Adjacency, source: int) -> Floats:
    """Give the distance to each node; infinity where there is no path."""
    distances = [math.inf] * len(adjacency)
    distances[source] = 0.0
    queue = [(0.0, source)]
    while queue:
        distance, node = heapq.heappop(queue)
        if distance > distances[node]:  # a shorter path was found after this entry
            continue
        for target, weight in adjacency[node]:
            through = distance + weight
            if through < distances[target]:
                distances[target] = through
                heapq.heappush(queue, (through, target))
    return np.array(distances)
