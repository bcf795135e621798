"""Connected components, by union-find."""

import numpy as np

from uncrease_ref.graph.edges import Graph, edges_of
from uncrease_ref.numeric.arrays import Indices


class Components:
    def __init__(self, size: int) -> None:
        self.parents = list(range(size))
        self.count = size

    def root(self, node: int) -> int:
        while self.parents[node] != node:
            self.parents[node] = self.parents[self.parents[node]]
            node = self.parents[node]
        return node

    def join(self, a: int, b: int) -> bool:
        """Merge the components of a and b, and return whether they were different."""
        a, b = self.root(a), self.root(b)
        if a == b:
            return False
        self.parents[max(a, b)] = min(a, b)
        self.count -= 1
        return True

    def firsts(self) -> Indices:
        """Return for each node the lowest member of its component."""
        return np.array([self.root(node) for node in range(len(self.parents))], np.int64)

    def labels(self) -> Indices:
        """Number the components in the order of their lowest members."""
        return np.unique(self.firsts(), return_inverse=True)[1].astype(np.int64)


def pieces(graph: Graph, reach: float) -> Indices:
    """Label each row by the lowest row in its component, using edges up to length `reach`."""
    components, edges = Components(graph.size), edges_of(graph)
    short = edges.where(edges.lengths <= reach)
    for a, b in zip(short.first.tolist(), short.second.tolist(), strict=True):
        components.join(a, b)
    return components.firsts()
