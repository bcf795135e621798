"""Describes where each node is by its geodesics from a few landmarks, whatever the metric."""

import numpy as np

from uncrease_ref.graph.edges import Edges, graph_of
from uncrease_ref.graph.paths.geodesics import landmark_geodesics
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution

LANDMARKS = 16  # twice as many do not give better clusters


def positions_of(edges: Edges, components: Indices, execution: Execution) -> Floats:
    """Return a row for each node. Only differences within a connected component mean something.

    Every component has its own landmarks. So that one search serves them all, an extra node is tied
    to one landmark of each, by edges so long that no shortest path takes two of them. The lengths
    of the given edges must be below 2.
    """
    n, sizes, extra = len(components), np.bincount(components), np.arange(LANDMARKS)
    places = (sizes.cumsum() - sizes)[:, None] + (2 * extra + 1) * sizes[:, None] // (2 * LANDMARKS)
    landmarks = np.argsort(components, kind="stable")[places].ravel()
    far = float(n) if len(sizes) > 1 else 0.0
    ties = Edges(landmarks, np.tile(n + extra, len(sizes)), np.full(len(landmarks), far))
    graph = graph_of(n + LANDMARKS, edges.joined(ties))
    return landmark_geodesics(graph, n + extra, execution)[:, :n].T - far
