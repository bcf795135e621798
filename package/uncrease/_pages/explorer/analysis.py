"""What one neighbour graph gives: the picture, clusters at several levels, and the shape."""

from typing import Any

import numpy as np

from uncrease._drawing.labels import anchors_of
from uncrease._estimators.graph_clustering import GraphClustering
from uncrease._estimators.neighbor_embedding import NeighborEmbedding
from uncrease._estimators.neighbor_graph import NeighborGraph
from uncrease._estimators.neural_gas import NeuralGas
from uncrease._functions.shape import ShapeFinder
from uncrease._shape import Shape
from uncrease_ref import Floats, Indices

NEIGHBORS = 10  # that the page lists for a row
# A neighbour is torn off if it is drawn this share of the picture's longer side away. Few rows lie
# farther apart anyway, so it must also be several times as far as evenly spread neighbours are.
FAR, SPREAD = 0.05, 2.5
STEP = 2.5  # between the numbers of clusters of two levels
FEWEST_CLUSTERS, MOST_CLUSTERS = 4, 2000  # of a level
LEAST_MEAN_SIZE = 12  # rows of a cluster, below which its name would be chance
# The page opens with the clusters that the data shows, or with a coarser level if there are more.
MOST_AT_FIRST = 120


def regions_of(labels: Indices, points: Floats, run: dict[str, Any]) -> list[Indices]:
    """Gather clusters that lie together in the picture, in ever fewer groups.

    The top of the cluster tree would not serve: it mostly splits small outlying clusters off one
    large one, which gives no overview.
    """
    cuts = list[Indices]()
    while (count := round((labels.max() + 1) / STEP)) >= FEWEST_CLUSTERS:
        sizes = np.bincount(labels)
        gas = NeuralGas(
            count, algorithm="batch", backend=run["backend"], n_threads=run["n_threads"]
        )
        groups = gas.fit(anchors_of(points, labels, len(sizes)), sample_weight=sizes).labels_
        by_size = np.argsort(-np.bincount(groups, sizes), kind="stable")
        cuts.insert(0, labels := np.argsort(by_size)[groups][labels])
    return cuts


def nested_cuts(
    clustering: GraphClustering, points: Floats, run: dict[str, Any], wanted: int | None
) -> list[Indices]:
    """Give the levels from coarse to fine. One of them has the `wanted` number of clusters."""
    own, most = clustering.n_clusters_, len(points) // LEAST_MEAN_SIZE
    finer = [round(own * STEP**power) for power in (1, 2)]
    counts = {own, *(c for c in finer if FEWEST_CLUSTERS <= c <= min(most, MOST_CLUSTERS))}
    regions = regions_of(clustering.labels_, points, run)
    if wanted and wanted not in {*counts, *(cut.max() + 1 for cut in regions)}:
        counts, regions = counts | {wanted}, regions * (wanted > own)
    cuts = regions + [clustering.cut(count) for count in sorted(counts)]
    return [cut for cut in cuts if cut.max() < max(MOST_CLUSTERS, wanted or 0)]


class Analysis:
    """`wanted` is a number of clusters to open with, if the user has names for them."""

    def __init__(self, graph: NeighborGraph, run: dict[str, Any], wanted: int | None) -> None:
        self.points = NeighborEmbedding(**run).fit_transform(graph)
        clustering = GraphClustering(**run).fit(graph)
        self.n_found = clustering.n_clusters_
        self.shape = Shape(ShapeFinder(**run).fit(graph, None, clustering._model_.tree))
        self.cuts = nested_cuts(clustering, self.points, run, wanted)
        self.counts = [int(cut.max()) + 1 for cut in self.cuts]
        first = wanted or max(c for c in self.counts if c <= min(self.n_found, MOST_AT_FIRST))
        self.first = self.counts.index(first)
        count = min(NEIGHBORS, graph.n_neighbors_)
        nothing = np.zeros((len(self.points), 0), np.int64)
        self.neighbors = graph.kneighbors(None, count, False) if count else nothing

    def torn_shares(self) -> Floats:
        """Give the share of each row's true neighbours that the picture puts far from it."""
        points, torn = self.points.astype(np.float32), np.zeros(len(self.points))
        even = np.sqrt(self.neighbors.shape[1] / np.pi / len(points))
        limit = (max(FAR, SPREAD * even) * np.ptp(points, axis=0).max()) ** 2
        for own in self.neighbors.T:
            torn += np.square(points[own] - points).sum(1) > limit
        return torn / max(self.neighbors.shape[1], 1)
