"""What a node's own edges say: how sparse the data is there, and its dimension at that scale."""

import numpy as np

from uncrease_ref.graph.edges import Graph
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.elementary import portable_log
from uncrease_ref.numeric.sums import ordered_sum

# A node's radius is the mean length of so many shortest edges. Fewer would spare pairs of outliers.
RADIUS_EDGES = 4
# The estimate from so many nodes is good to about one per cent.
ESTIMATE_NODES = 2048


def spread(population: int, count: int) -> Indices:
    """Give the middles of `count` equal parts of the population, or all of a smaller one."""
    count = min(count, population)
    return (2 * np.arange(count) + 1) * population // (2 * count)


class Surroundings:
    def __init__(self, graph: Graph) -> None:
        self.graph, rows = graph, graph.entry_rows()
        by_length = np.lexsort((graph.weights, rows))
        self.lengths = graph.weights[by_length]  # of each node's edges, ascending
        self.ranks = np.empty(len(rows), np.int64)  # of each entry among its node's, from 1
        self.ranks[by_length] = np.arange(len(rows)) - graph.indptr[rows] + 1
        first = self.ranks[by_length] <= RADIUS_EDGES
        sums = np.bincount(rows[first], self.lengths[first], graph.size)
        self.radii: Floats = sums / np.clip(np.diff(graph.indptr), 1, RADIUS_EDGES)
        # Samples are drawn from this order, so that they do not depend on the order of the rows.
        self.densest_first: Indices = np.argsort(self.radii, kind="stable")

    def local_dimension(self, k: int) -> float:
        """Pool Levina and Bickel's estimate over the nodes, as MacKay and Ghahramani advise."""
        indptr, ratios = self.graph.indptr, []
        for node in self.densest_first[spread(self.graph.size, ESTIMATE_NODES)].tolist():
            own = self.lengths[indptr[node] : indptr[node + 1]][:k]
            own = own[own > own[-1:] * 2.0**-40]
            ratios.append(own[-1:] / own[:-1])
        logs = portable_log(np.concatenate(ratios))
        total = float(ordered_sum(logs))
        return len(logs) / total if total > 0 else 0.0
