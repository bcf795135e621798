"""The edges that surely lie along the data, and those that follow from them by triangles.

A sheet zips up from any tree of its edges, one triangle after another. A passage between two
layers never does, however thick it is, because it closes no small loop.
"""

import numpy as np

from uncrease_ref.graph.components import Components
from uncrease_ref.graph.density import Density
from uncrease_ref.graph.edges import Graph, edges_of
from uncrease_ref.numeric.arrays import Floats, Mask
from uncrease_ref.numeric.sums import quotient

# Wide radii betray outliers and the tails of noise. On a thinly sampled fold every radius is
# wide, and only its length betrays an edge. With 3, a usual edge owes half its weakness to each.
LENGTH_WEIGHT = 3
# Where a sheet or a loop is about to fall apart by chance, many places are nearly as weak as the
# weakest. So edges up to a little past the binding level belong to the data.
SURE = 1.15
# A bottleneck that stands out from the next by more than this is one gap, not the data's level.
STANDS_OUT = 1.1


class Backbone:
    """Each edge's weakness, and the subgraph of those admitted so far."""

    def __init__(self, graph: Graph, density: Density, k: int) -> None:
        self.edges = edges_of(graph)
        self.ends = list(zip(self.edges.first.tolist(), self.edges.second.tolist(), strict=True))
        self.weakness = self.weigh(graph, density.radii)
        self.thinning = self.thin(graph, density.radii)
        tree, self.binding = self.span(graph.size, density.dense, k)
        self.admitted = np.zeros(len(self.ends), np.bool_)
        self.linked: list[set[int]] = [set() for _ in range(graph.size)]
        self.admit(tree | (self.weakness <= SURE * self.binding))

    def weigh(self, graph: Graph, radii: Floats) -> Floats:
        """Call an edge weak if it is long, lies where rows are sparse, and has few triangles."""
        lists = [set(graph.neighbors(row).tolist()) for row in range(graph.size)]
        shared = np.array([len(lists[a] & lists[b]) for a, b in self.ends])
        spans = (radii[self.edges.first] + radii[self.edges.second]) + (
            LENGTH_WEIGHT * self.edges.lengths
        )
        weakness: Floats = spans / np.sqrt(shared + 1.0)
        return weakness

    def thin(self, graph: Graph, radii: Floats) -> Floats:
        """Give how much sparser the rows are all round each edge than chance allows; at least 1.

        A stretch where the data thins out has no dense row beside it, as an outlier has.
        """
        densest = np.minimum.reduceat(radii[graph.indices], graph.indptr[:-1])
        around = np.minimum(densest[self.edges.first], densest[self.edges.second])
        return np.maximum(1.0, quotient(around, SURE * np.sort(densest)[graph.size // 2], 1.0))

    def span(self, size: int, dense: Mask, k: int) -> tuple[Mask, float]:
        """Give the minimum spanning tree, and the weakness that binds the data together.

        That is the weakest link of the tree between two parts with many dense rows, as opposed to
        the links that pick up outliers, and no less than the median weakness.
        """
        components, tree = Components(size), np.zeros(len(self.ends), np.bool_)
        dense_rows = dense.astype(int).tolist()  # of each component, at its root
        bottlenecks = [0.0, 0.0]
        for edge in np.argsort(self.weakness, kind="stable").tolist():
            a, b = map(components.root, self.ends[edge])
            if components.join(a, b):
                tree[edge] = True
                if min(dense_rows[a], dense_rows[b]) >= 2 * k:
                    bottlenecks.append(float(self.weakness[edge]))
                dense_rows[min(a, b)] = dense_rows[a] + dense_rows[b]
        median = float(np.sort(self.weakness)[len(self.weakness) // 2])
        return tree, max(median, min(bottlenecks[-1], STANDS_OUT * bottlenecks[-2]))

    def admit(self, new: Mask) -> None:
        """Admit these edges, then each that closes a triangle. The order does not matter."""
        added = np.flatnonzero(new).tolist()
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
