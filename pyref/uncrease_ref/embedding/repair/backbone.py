"""A subgraph that grows from trusted edges by adding each edge that closes a triangle.

This recovers a sheet from any spanning tree of its edges. It never recovers a bundle of shortcut
edges between two layers, however thick, because the first of them closes no triangle.
"""

import numpy as np

from uncrease_ref.embedding.repair.constants import CHANCE_WEAKNESS, LENGTH_WEIGHT
from uncrease_ref.embedding.repair.density import Density
from uncrease_ref.graph.components import Components
from uncrease_ref.graph.edges import Graph, edges_of, graph_of
from uncrease_ref.numeric.arrays import Floats, Mask, median
from uncrease_ref.numeric.sums import quotient


class Backbone:
    """Each edge's weakness, and the subgraph of those admitted so far."""

    def __init__(self, graph: Graph, density: Density, k: int) -> None:
        self.edges = edges_of(graph)
        self.ends = list(zip(self.edges.first.tolist(), self.edges.second.tolist(), strict=True))
        self.weakness = self.compute_weakness(graph, density.radii)
        self.thinning = self.compute_thinning(graph, density.radii)
        self.size = graph.size
        self.tree, self.bottleneck = self.spanning_tree(density.dense, k)

    def compute_weakness(self, graph: Graph, radii: Floats) -> Floats:
        """Return each edge's weakness: high if long, in a sparse region, and in few triangles."""
        lists = [set(graph.neighbors(row).tolist()) for row in range(graph.size)]
        shared = np.array([len(lists[a] & lists[b]) for a, b in self.ends])
        spans = (radii[self.edges.first] + radii[self.edges.second]) + (
            LENGTH_WEIGHT * self.edges.lengths
        )
        weakness: Floats = spans / np.sqrt(shared + 1.0)
        return weakness

    def compute_thinning(self, graph: Graph, radii: Floats) -> Floats:
        """Return how much sparser the data is around an edge than chance explains; at least 1.

        An outlier has a dense row nearby, whereas a region where the data itself thins out has
        none.
        """
        densest = np.minimum.reduceat(radii[graph.indices], graph.indptr[:-1])
        around = np.minimum(densest[self.edges.first], densest[self.edges.second])
        return np.maximum(1.0, quotient(around, np.array(CHANCE_WEAKNESS * median(densest)), 1.0))

    def spanning_tree(self, dense: Mask, k: int) -> tuple[Mask, float]:
        """Return the minimum spanning tree and its bottleneck, which is at least the median.

        The bottleneck is the largest weakness among tree edges that join two components with many
        dense rows each, rather than attach outliers.
        """
        components, tree = Components(self.size), np.zeros(len(self.ends), np.bool_)
        dense_rows = dense.astype(int).tolist()  # of each component, at its root
        bottleneck = median(self.weakness)
        for edge in np.argsort(self.weakness, kind="stable").tolist():
            a, b = map(components.root, self.ends[edge])
            if components.join(a, b):
                tree[edge] = True
                if min(dense_rows[a], dense_rows[b]) >= 2 * k:
                    bottleneck = max(bottleneck, float(self.weakness[edge]))
                dense_rows[min(a, b)] = dense_rows[a] + dense_rows[b]
        return tree, bottleneck

    def start(self, chosen: Mask) -> None:
        """Start afresh from the tree and the chosen edges."""
        self.admitted = np.zeros(len(self.ends), np.bool_)
        self.linked: list[set[int]] = [set() for _ in range(self.size)]
        self.admit(self.tree | chosen)

    def subgraph(self) -> Graph:
        return graph_of(self.size, self.edges.where(self.admitted))

    def admit(self, new: Mask) -> None:
        """Admit these edges, then each that closes a triangle. The order does not matter."""
        added = np.flatnonzero(new & ~self.admitted).tolist()
        while added:
            self.admitted[added] = True
            for a, b in map(self.ends.__getitem__, added):
                self.linked[a].add(b)
                self.linked[b].add(a)
            added = [
                edge
                for edge in np.flatnonzero(~self.admitted).tolist()
                if not self.linked[self.ends[edge][0]].isdisjoint(self.linked[self.ends[edge][1]])
            ]
