"""The Nystrom extension of landmark MDS, which maps geodesics g to coordinates y.

y[c] is the sum over a of axes[c][a] (g[a]^2 - row_means[a]), divided by divisors[c].
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.paths.dijkstra import Adjacency
from uncrease_ref.graph.paths.geodesics import each_geodesic
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.search.neighbors import Neighbors


class Extension(NamedTuple):
    """The linear map from squared geodesics to coordinates. Landmarks are in summation order."""

    sources: Indices
    row_means: Floats
    axes: Floats
    divisors: Floats


def keep_geodesics(
    adjacency: Adjacency, sources: Indices, memory_budget: int, execution: Execution
) -> Floats:
    """Return the (n, L) geodesics from the sources if they fit the budget, else an empty matrix."""
    if len(adjacency) * len(sources) > memory_budget // 8:
        return np.zeros((0, 0))
    kept = np.empty((len(adjacency), len(sources)))
    for a, geodesics in enumerate(each_geodesic(adjacency, sources, "geodesics", execution)):
        kept[:, a] = geodesics
    return kept


def extend(extension: Extension, rows: int, d: int, geodesics: Iterable[Floats]) -> Floats:
    sums = np.zeros((len(extension.axes), rows))
    for g, mean, weights in zip(geodesics, extension.row_means, extension.axes.T, strict=True):
        sums += weights[:, None] * (g * g - mean)
    result = np.zeros((rows, d))
    result[:, : len(sums)] = sums.T / extension.divisors
    return result


class GeodesicSource(NamedTuple):
    """Reads the kept geodesics, or recomputes them from the graph if there are none."""

    kept: Floats
    adjacency: Adjacency
    sources: Indices
    execution: Execution

    def read(self, stage: str) -> Iterable[Floats]:
        if len(self.kept):
            return list(self.kept.T)
        return each_geodesic(self.adjacency, self.sources, stage, self.execution)

    def landmark_block(self) -> Floats:
        return np.array([g[self.sources] for g in self.read("geodesics")])

    def extend_training_rows(self, extension: Extension, n: int, d: int) -> Floats:
        return extend(extension, n, d, self.read("extension"))

    def extend_new_rows(self, extension: Extension, hops: Neighbors, d: int) -> Floats:
        """Embed new rows, given the distances (not rdists) to their nearest nodes in `hops`.

        A row's geodesic is the minimum over those nodes of that distance plus the node's geodesic.
        """
        onward = ((g[hops.indices] + hops.rdists).min(1) for g in self.read("extension"))
        return extend(extension, len(hops.rdists), d, onward)
