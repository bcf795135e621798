"""The tree of clusters over a model's prototypes, each of which brings its rows."""

import numpy as np

from uncrease_ref.clusters.agglomeration import Agglomeration
from uncrease_ref.clusters.cuts import ClusterTree, Merge, cut_tree, merges_of, tree_of
from uncrease_ref.clusters.nodes import nodes_of
from uncrease_ref.clusters.strength import THRESHOLD, gain_of
from uncrease_ref.clusters.tree import graph_tree
from uncrease_ref.clusters.weighted_graph import WeightedGraph, contracted, weighted_graph
from uncrease_ref.graph.copies import distinct_rows
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.sums import ordered_sum
from uncrease_ref.prototypes.clusters.filled_rows import filled_rows
from uncrease_ref.prototypes.clusters.linkage import DistanceLinkage, Pair, agglomerate
from uncrease_ref.prototypes.engine.assignment import query
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.metrics import make_metric
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space

LINKAGES = ("graph", "ward", "average")


def given_tree(graph: WeightedGraph, pairs: list[Pair]) -> ClusterTree:
    """Make these joins, whose costs are heights, and cut them where the gain is greatest."""
    state, merges, gains = Agglomeration(graph), [], []
    for height, a, b in pairs:
        masses = float(state.sides[a].sums[0]), float(state.sides[b].sums[0])
        state.join(a, b)
        merges.append(Merge(a, b, height, state.joins[-1].strength))
        gains.append(gain_of(state.joins[-1].strength, THRESHOLD, *masses))
    return tree_of(merges, 1 + int(np.cumsum([0.0, *gains[::-1]]).argmax()), graph.masses)


def build_tree(prototypes: Floats, rows: Rows, linkage: str, execution: Execution) -> ClusterTree:
    """The prototypes are encoded, on the scale of the rows."""
    winners = nearest_of(prototypes, rows, 1).indices[:, 0]
    masses = np.bincount(winners, rows.weights, len(prototypes)).astype(np.float64)
    nodes = nodes_of(filled_rows(rows, prototypes, winners), rows.weights, "auto", execution)
    used, groups = np.unique(winners[distinct_rows(nodes.originals)], return_inverse=True)
    points, metric = (
        prototypes[used],
        make_metric(rows.boundary.space._replace(ignore_missing=False)),
    )
    merges = [
        Merge(int(used[metric.rdists(prototypes[k : k + 1], points).argmin()]), k, 0.0)
        for k in np.setdiff1d(np.arange(len(prototypes)), used).tolist()
    ]
    if len(used) == 1:
        return tree_of(merges, 1, masses)
    of_rows, members = weighted_graph(nodes, execution)
    graph = contracted(of_rows, groups[np.argsort(members)])
    if linkage == "graph":
        tree = graph_tree(graph, nodes.smallest, False, THRESHOLD, None, execution)
    else:
        ward, mean = linkage == "ward", float(ordered_sum(rows.weights)) / len(rows.counted())
        pairs = agglomerate(
            DistanceLinkage(points, masses[used] / mean, metric, ward), len(used), execution
        )
        costs = np.array([pair.cost for pair in pairs])
        heights = ((np.sqrt(costs) if ward else costs) / rows.boundary.scale).tolist()
        tree = given_tree(
            graph, [Pair(h, a, b) for h, (_, a, b) in zip(heights, pairs, strict=True)]
        )
    merges += [Merge(int(used[a]), int(used[b]), *rest) for a, b, *rest in merges_of(tree)]
    # Each tree has its own chance of a false split, so the rows' own tree has to agree.
    is_split = (
        tree.n_clusters > 1
        and graph_tree(of_rows, nodes.smallest, False, THRESHOLD, None, execution).n_clusters > 1
    )
    return tree_of(merges, tree.n_clusters if is_split else 1, masses)


def cluster_tree(
    prototypes: Floats,
    X: Samples,
    linkage: str = "graph",
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> ClusterTree:
    """Cluster the prototypes hierarchically. Those without rows first join their nearest."""
    if linkage not in LINKAGES:
        raise ValueError(f"unknown choice '{linkage}'")
    encoded, rows = query(prototypes, X, space)
    rows.check_some_weight()
    return build_tree(encoded, rows, linkage, execution)


def cluster_prototypes(
    prototypes: Floats,
    X: Samples,
    n_clusters: int | None = None,
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> Indices:
    """Cut the tree of the graph linkage."""
    return cut_tree(cluster_tree(prototypes, X, "graph", space, execution), n_clusters)
