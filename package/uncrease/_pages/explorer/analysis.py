"""What one neighbour graph gives: the picture, clusters at several levels, and the shape."""

from typing import Any

import numpy as np

from uncrease._estimators.graph_clustering import GraphClustering
from uncrease._estimators.neighbor_embedding import NeighborEmbedding
from uncrease._estimators.neighbor_graph import NeighborGraph
from uncrease._functions.shape import ShapeFinder
from uncrease._shape import Shape
from uncrease_ref import Floats

NEIGHBORS = 10  # that the page lists for a row
FAR = 0.05  # of the picture's longer side; a neighbour that is drawn farther away is torn off
STEP = 2.5  # between the numbers of clusters of two levels
FEWEST_CLUSTERS, MOST_CLUSTERS = 4, 2000  # of the levels beside the one that the data shows
LEAST_MEAN_SIZE = 12  # rows of a cluster, below which its name would be chance
# The page opens with the clusters that the data shows, or with a coarser level if there are more.
MOST_AT_FIRST = 160


def cluster_counts(own: int, rows: int, divisible: int) -> set[int]:
    most = min(MOST_CLUSTERS, rows // LEAST_MEAN_SIZE, divisible)
    counts = {round(own * STEP**power) for power in range(-12, 3)}
    return {
        count
        for count in counts
        if FEWEST_CLUSTERS <= count <= most or count == own <= MOST_CLUSTERS
    }


class Analysis:
    """`wanted` is a number of clusters to open with, if the user has names for them."""

    def __init__(self, graph: NeighborGraph, run: dict[str, Any], wanted: int | None) -> None:
        self.points = NeighborEmbedding(**run).fit_transform(graph)
        clustering = GraphClustering(**run).fit(graph)
        self.n_found = clustering.n_clusters_
        self.shape = Shape(ShapeFinder(**run).fit(graph, None, clustering._model_.tree))
        counts = cluster_counts(self.n_found, len(self.points), clustering._most_clusters())
        self.counts = sorted(counts | ({wanted} if wanted else set()))
        self.cuts = [clustering.cut(count) for count in self.counts]
        first = wanted or max(c for c in self.counts if c <= min(self.n_found, MOST_AT_FIRST))
        self.first = self.counts.index(first)
        count = min(NEIGHBORS, graph.n_neighbors_)
        nothing = np.zeros((len(self.points), 0), np.int64)
        self.neighbors = graph.kneighbors(None, count, False) if count else nothing

    def torn_shares(self) -> Floats:
        """Give the share of each row's true neighbours that the picture puts far from it."""
        points, torn = self.points.astype(np.float32), np.zeros(len(self.points))
        limit = (FAR * np.ptp(points, axis=0).max()) ** 2
        for own in self.neighbors.T:
            torn += np.square(points[own] - points).sum(1) > limit
        return torn / max(self.neighbors.shape[1], 1)
