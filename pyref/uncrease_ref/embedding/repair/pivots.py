"""The geodesics from a few well-spread rows, which tell cheaply how flat a graph is."""

import numpy as np

from uncrease_ref.embedding.mds import principal_axes, residual_variance
from uncrease_ref.embedding.repair.constants import SHEET_AXES
from uncrease_ref.graph.edges import Edges, Graph
from uncrease_ref.graph.paths.dijkstra import adjacency_of
from uncrease_ref.graph.paths.geodesics import each_geodesic
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import DEFAULT, Execution


class PivotGeodesics:
    def __init__(self, graph: Graph, pivots: Indices, execution: Execution) -> None:
        self.geodesics = np.array(
            [*each_geodesic(adjacency_of(graph), pivots, "repair", execution)]
        )
        block = self.geodesics[:, pivots]
        self.diameter = float(block.max())
        coordinates = principal_axes(block, SHEET_AXES, DEFAULT).coordinates
        self.residuals = residual_variance(block, coordinates)

    def residual(self, axes: int) -> float:
        """Give the least residual variance with up to this many axes, or three."""
        return float(self.residuals[:axes].min())

    def detours(self, edges: Edges) -> Floats:
        """Bound from below the path between each edge's ends, as a share of the diameter."""
        bounds = np.zeros(len(edges.first))
        for geodesics in self.geodesics:
            bounds = np.maximum(bounds, np.abs(geodesics[edges.first] - geodesics[edges.second]))
        return bounds / self.diameter
