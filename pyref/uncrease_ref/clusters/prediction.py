"""Assigns new rows to the clusters of their nearest training rows."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.clustering import ClusteringModel
from uncrease_ref.graph.connected import check_related
from uncrease_ref.graph.copies import are_originals, distinct_rows, nodes_of_rows
from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.scores import scores
from uncrease_ref.graph.supplied_graph import nearest_in_lists
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import are_magnitudes, check_indices
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples, without_weights
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.search.nearest_points import make_index
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.search.precomputed_index import nearest_by_distances
from uncrease_ref.spaces.metrics import path_space


class Assignment(NamedTuple):
    labels: Indices
    scores: Floats  # how typical each row is; lower is stranger


def checked_nodes(model: ClusteringModel) -> Indices:
    """Check a model that may come from a file, and return the rows that are its nodes."""
    n, rows = len(model.labels), distinct_rows(model.originals)
    if not (
        len(model.originals) == n
        and are_originals(model.originals)
        and len(model.radii) == len(rows) >= model.n_neighbors >= 1
        and are_magnitudes(model.radii)
        and (model.space.kind == "precomputed" or model.points.shape[0] == n)
    ):
        raise ValueError("the parts of the clustering do not fit together")
    check_indices("labels", model.labels, n)
    return rows


def assign(model: ClusteringModel, rows: Indices, nearest: Neighbors) -> Assignment:
    """The nearest node has k votes, the next k - 1, and so on. One at distance 0 decides alone."""
    listed, k = model.labels[rows[nearest.indices]], model.n_neighbors
    votes = np.zeros(listed.shape, np.int64)
    for rank in range(k):
        votes += (k - rank) * (listed == listed[:, rank, None])
    best = np.where(nearest.rdists[:, 0] > 0, votes.argmax(1), 0)
    return Assignment(listed[np.arange(len(best)), best], scores(nearest, model.radii))


def clustering_predict(
    model: ClusteringModel, X: Samples, execution: Execution = DEFAULT
) -> Assignment:
    """Assign each new row, independently of the others."""
    rows, X, k = checked_nodes(model), without_weights("X", X), model.n_neighbors
    if model.space.kind == "precomputed":
        nearest = nearest_by_distances("X", X, len(model.labels), rows, 1.0, k, execution)
        return assign(model, rows, nearest)
    points = make_index("points", model.points, path_space(model.space)).subset(rows)
    indices, rdists = points.nearest_to("X", X, k, execution)
    check_related(np.arange(len(rdists)).repeat(k), rdists.ravel())
    return assign(model, rows, Neighbors(indices, unscale(points.length(rdists), points.scale)))


def clustering_predict_graph(model: ClusteringModel, X: Graph) -> Assignment:
    """Assign new rows that each list their distances to some of the training rows."""
    rows = checked_nodes(model)
    return assign(
        model,
        rows,
        nearest_in_lists("X", X, nodes_of_rows(model.originals), 1.0, model.n_neighbors),
    )
