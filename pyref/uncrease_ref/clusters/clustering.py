"""Clusters all the rows of a neighbour graph."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.cuts import ClusterTree, Merge, cut_tree, merges_of, tree_of
from uncrease_ref.clusters.nodes import Nodes, nodes_of
from uncrease_ref.clusters.strength import threshold_for
from uncrease_ref.clusters.tree import graph_tree
from uncrease_ref.clusters.weighted_graph import WeightedGraph, integer_sums, weighted_graph
from uncrease_ref.graph.copies import distinct_rows
from uncrease_ref.graph.neighbor_graph import NeighborGraph, as_neighbor_graph
from uncrease_ref.graph.scores import RANK
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range, check_some_weight, check_weights
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import NO_CELLS, Cells, Samples, copy_cells
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.spaces.space import EUCLIDEAN, Space


class ClusteringOptions(NamedTuple):
    n_clusters: int | None = None
    resolution: float = 1.0
    min_cluster_size: int | None = None  # in rows, or in their weight
    weights: Floats = np.zeros(0)  # none, or one for each row
    space: Space = EUCLIDEAN
    neighbors: str = "auto"


class ClusteringModel(NamedTuple):
    labels: Indices
    tree: ClusterTree  # over the rows
    membership: Floats  # the share of a row's edges that stay in its cluster
    # The weight of those edges, which is greatest for typical rows. It is 0 except at the nodes.
    typicality: Floats
    points: Cells  # none for precomputed distances
    space: Space
    originals: Indices  # for each row, the row that stands for it
    radii: Floats  # for each node, its distance from its fifth neighbour
    n_neighbors: int
    neighbor_recall: float | None = None


def tree_of_nodes(
    graph: WeightedGraph, nodes: Nodes, options: ClusteringOptions, execution: Execution
) -> ClusterTree:
    """Unless the user has set the smallest size, it shrinks as far as the count requires."""
    given, threshold = options.min_cluster_size, threshold_for(options.resolution)
    smallest = float(nodes.smallest) if given is None else given / nodes.unit
    tree = graph_tree(graph, smallest, given is None, threshold, options.n_clusters, execution)
    if options.n_clusters not in (None, tree.n_clusters):
        raise ValueError(
            f"with min_cluster_size={given}, X can be cut into at most {tree.n_clusters} clusters,"
            f" but n_clusters={options.n_clusters}"
        )
    return tree


def cluster_graph(
    data: NeighborGraph, options: ClusteringOptions, execution: Execution
) -> ClusteringModel:
    threshold_for(options.resolution)
    check_range(
        "min_cluster_size", 1 if options.min_cluster_size is None else options.min_cluster_size, 1
    )
    weights = (
        check_weights(options.weights, data.size) if len(options.weights) else np.ones(data.size)
    )
    check_some_weight(weights)
    nodes = nodes_of(data, weights, options.neighbors, execution)
    rows, of_rows = distinct_rows(nodes.originals), nodes.of_rows
    count, width = nodes.nearest.indices.shape
    check_range("n_clusters", 1 if options.n_clusters is None else options.n_clusters, 1, count)

    merges = [Merge(original, row, 0.0) for row, original in enumerate(nodes.originals.tolist())]
    n_clusters, shares, inside, radii = 1, np.ones(1), np.ones(1), np.zeros(1)
    if count > 1:
        graph, members = weighted_graph(nodes, execution)
        tree = tree_of_nodes(graph, nodes, options, execution)
        row_of, labels = rows[np.argsort(members)].tolist(), cut_tree(tree)
        merges += [Merge(row_of[a], row_of[b], *rest) for a, b, *rest in merges_of(tree)]
        crosses = labels[graph.starts] != labels[graph.ends]
        kept = graph.sizes - integer_sums(graph.starts[crosses], graph.weights[crosses], count)
        shares, inside = (
            (kept / graph.sizes)[members],
            (kept / graph.masses / graph.row_size)[members],
        )
        n_clusters, scale = tree.n_clusters, nodes.points.scale if nodes.points else 1.0
        radii = unscale(nodes.nearest.rdists[:, min(RANK, width) - 1], scale)
    tree, typicality = tree_of(merges, n_clusters, weights), np.zeros(data.size)
    typicality[rows] = inside
    return ClusteringModel(
        labels=cut_tree(tree),
        tree=tree,
        membership=shares[of_rows],
        typicality=typicality,
        points=NO_CELLS if data.space.kind == "precomputed" else data.points,
        space=data.space,
        originals=nodes.originals,
        radii=radii,
        n_neighbors=max(width, 1),
        neighbor_recall=nodes.recall,
    )


def clustering_fit(
    X: Samples | NeighborGraph, options: ClusteringOptions, execution: Execution = DEFAULT
) -> ClusteringModel:
    """Cluster the rows, or those of a neighbour graph, which the model then shares."""
    data = as_neighbor_graph(X, options.space, options.neighbors)
    model = cluster_graph(data, options, execution)
    return (
        model if isinstance(X, NeighborGraph) else model._replace(points=copy_cells(model.points))
    )
