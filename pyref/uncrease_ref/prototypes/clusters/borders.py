"""The rows' neighbour graph, summed for each pair of clusters.

The border of two clusters is the weight of the edges between their rows. A row's sparsity is the
log of the volume per row around it, so a border that is sparser than both sides is a valley.
"""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.elementary import portable_log
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.sums import ordered_sum
from uncrease_ref.prototypes.clusters.graph_rows import graph_rows
from uncrease_ref.search.approximate.search import approximate_neighbors
from uncrease_ref.search.index import MetricIndex
from uncrease_ref.spaces.outliers import typical_distance
from uncrease_ref.spaces.rows import Rows

# More neighbours blur thin clusters, and fewer let chance gaps split one. Small data takes fewer.
MOST_NEIGHBORS = 25
# The share of an edge's weight that requires both rows to choose each other. Outliers and noise
# choose rows that do not choose them back, so they hardly connect two clusters.
MUTUAL = 0.7


class Border(NamedTuple):
    weight: float = 0.0
    sparsity: float = 0.0  # summed over the edges, times their weights


class Borders:
    """The weights are in rows: the edges at an average row weigh 1."""

    def __init__(self, sizes: Floats, sparsities: Floats) -> None:
        self.sizes = sizes  # the weight of the edges at each cluster's rows
        self.sparsities = sparsities  # summed over those edges, times their weights
        self.around: list[dict[int, Border]] = [{} for _ in sizes]

    def between(self, a: int, b: int) -> Border:
        return self.around[a].get(b, Border())

    def separation(self, a: int, b: int, weight: float) -> float:
        """Give the size of two clusters over a border's weight.

        The smaller size has the power 7/8, nearly as in a graph's conductance. The power 3/8 of the
        larger keeps a large cluster from absorbing all its small neighbours first.
        """
        smaller, larger = sorted((float(self.sizes[a]), float(self.sizes[b])))
        low, high = (math.sqrt(math.sqrt(math.sqrt(size))) for size in (smaller, larger))
        return smaller / low * (high * high * high) / weight

    def join(self, a: int, b: int) -> None:
        """Merge cluster b into cluster a."""
        self.sizes[a] += self.sizes[b]
        self.sparsities[a] += self.sparsities[b]
        for other, border in self.around[b].items():
            del self.around[other][b]
            if other != a:
                own = self.between(a, other)
                total = Border(own.weight + border.weight, own.sparsity + border.sparsity)
                self.around[a][other] = self.around[other][a] = total
        self.around[b] = {}


def neighbor_count(n: int) -> int:
    return min(max(2, int(2 * math.sqrt(n) / 3)), MOST_NEIGHBORS, n - 1)


def row_sparsities(radii: Floats, masses: Floats) -> Floats:
    """Take the distances to each row's neighbours, and the total mass of those neighbours."""
    k = radii.shape[1]
    # The floor keeps rows that nearly coincide from having an infinite density.
    radii = np.maximum(radii, max(typical_distance(radii[:, -1]) * 2.0**-20, 2.0**-600))
    half = max(k // 2, 1)
    # In d dimensions, twice as many neighbours reach 2^(1 / d) times as far.
    growth = float(ordered_sum(portable_log(radii[:, -1] / radii[:, half - 1]))) / len(radii)
    dimension = max(1.0, float(portable_log(np.array([k / half]))[0]) / max(growth, 2.0**-6))
    return dimension * portable_log(ordered_sum(radii)) - portable_log(masses)


def find_borders(
    sample: Rows, masses: Floats, prototypes: Floats, winners: Indices, execution: Execution
) -> Borders:
    """Start with one cluster for each prototype. There are at least two, and each has rows."""
    n, count, k = sample.size, len(prototypes), neighbor_count(sample.size)
    rows = graph_rows(sample, prototypes, winners, k)
    index = MetricIndex(rows, rows.boundary.space)
    approximate = approximate_neighbors(index, rows, k, False, execution)
    others, rdists = approximate.lists if approximate else index.nearest_others(k, execution)
    radii = np.sqrt(rdists) if rows.metric.squared or rows.metric.euclidean_rdists else rdists
    sparsity = row_sparsities(radii, ordered_sum(masses[others]))

    own, ranks = np.arange(n)[:, None], np.arange(k)
    back = np.full((n, k), k)  # the rank of each row among its neighbour's neighbours
    for rank in range(k):
        back[others[others, rank] == own] = rank
    shares = (1 - MUTUAL) * (k - ranks) + MUTUAL * (k - np.maximum(ranks, back))
    weights = shares * np.minimum(masses[own], masses[others])
    weights = weights * (n / (2 * float(ordered_sum(ordered_sum(weights)))))
    weighted = (weights * ((sparsity[own] + sparsity[others]) / 2)).ravel()

    ends = np.column_stack([winners.repeat(k), winners[others.ravel()]])
    borders = Borders(
        np.bincount(ends.ravel(), weights.repeat(2), count).astype(np.float64),
        np.bincount(ends.ravel(), weighted.repeat(2), count).astype(np.float64),
    )
    pairs, places = np.unique(ends.min(1) * count + ends.max(1), return_inverse=True)
    sums = (np.bincount(places, values).tolist() for values in (weights.ravel(), weighted))
    for pair, *border in zip(pairs.tolist(), *sums, strict=True):
        a, b = divmod(pair, count)
        if a != b:
            borders.around[a][b] = borders.around[b][a] = Border(*border)
    return borders
