"""A rough Isomap from a few landmarks, by which the repair judges a graph."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.mds import principal_axes, residual_variance
from uncrease_ref.graph.dijkstra import adjacency_of
from uncrease_ref.graph.edges import Edges, Graph
from uncrease_ref.graph.geodesics import each_geodesic
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import DEFAULT, Execution

# A sheet has up to three dimensions here. Sixteen probes give 120 distances for 42 free
# coordinates, which is enough to tell whether they fit.
AXES = 3
PROBES = 16
# On a curve, no probe lies off the path between the ends by more than a twentieth of it, and one
# axis explains the distances. A strip passes from about eight times as long as wide.
THIN = 1.1
STRAIGHT = 0.01


class Probed(NamedTuple):
    geodesics: Floats  # from each probe to each row
    block: Floats  # from each probe to each probe
    residuals: Floats  # the least residual variance with up to 1, 2 and 3 axes

    def residual(self, d: int = AXES) -> float:
        return float(self.residuals[min(d, AXES) - 1])

    def detours(self, edges: Edges) -> Floats:
        """Bound from below the length of the path between each edge's ends."""
        bounds = np.zeros(len(edges.first))
        for geodesics in self.geodesics:
            bounds = np.maximum(bounds, np.abs(geodesics[edges.first] - geodesics[edges.second]))
        return bounds

    def ends_of_curve(self) -> tuple[int, int] | None:
        """Give the two probes that lie farthest apart, if the graph is one unbranched curve."""
        a, b = divmod(int(self.block.argmax()), len(self.block))
        thin = (self.block[a] + self.block[b]).max() < THIN * self.block[a, b]
        return (a, b) if thin and self.residuals[0] < STRAIGHT else None


def probe(graph: Graph, probes: Indices, execution: Execution) -> Probed:
    geodesics = np.array(list(each_geodesic(adjacency_of(graph), probes, "repair", execution)))
    block = geodesics[:, probes]
    residuals = residual_variance(block, principal_axes(block, AXES, DEFAULT).coordinates)
    return Probed(geodesics, block, np.minimum.accumulate(residuals))
