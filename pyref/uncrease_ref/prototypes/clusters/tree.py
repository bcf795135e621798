"""The tree of clusters over a model's prototypes, and its cuts."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.elementary import portable_log1p
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.prototypes.clusters.borders import Borders, find_borders
from uncrease_ref.prototypes.clusters.cluster_count import choose_count
from uncrease_ref.prototypes.clusters.linkage import (
    DistanceLinkage,
    GraphLinkage,
    Join,
    agglomerate,
)
from uncrease_ref.prototypes.engine.assignment import query
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.sample import distinct_sample
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.metrics import make_metric
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space

LINKAGES = ("graph", "ward", "average")
# A cluster of 1 row in 1,000 then has more rows than a row has neighbours, and the neighbour
# search takes seconds at most.
MOST_ROWS = 40000


class ClusterTree(NamedTuple):
    """A SciPy linkage matrix over the prototypes, and the number of clusters in the data."""

    merges: Floats
    n_clusters: int


def graph_joins(
    borders: Borders, points: Floats, masses: Floats, metric: Metric, execution: Execution
) -> list[Join]:
    """Join along the graph, and then its components: always the smallest to the nearest other."""
    centres, totals, joins = points.copy(), masses.copy(), list[Join]()

    def add(height: float, a: int, b: int) -> None:
        totals[a] += totals[b]
        metric.pull(centres[a : a + 1], centres[b : b + 1], totals[b : b + 1] / totals[a])
        totals[b] = np.inf
        joins.append(Join(height, a, b))

    for cost, a, b in agglomerate(GraphLinkage(borders), len(points), execution):
        add(float(portable_log1p(np.array([cost]))[0]), a, b)
    top = max((join.cost for join in joins), default=0.0) + 1  # sets them apart in a dendrogram
    rest = len(points) - 1 - len(joins)
    for step in range(rest):
        a = int(totals.argmin())
        others = np.flatnonzero(np.isfinite(totals) & (np.arange(len(totals)) != a))
        b = int(others[metric.rdists(centres[a : a + 1], centres[others]).argmin()])
        add(top + (step + 1) / rest, min(a, b), max(a, b))
    return joins


def linkage_matrix(joins: list[Join]) -> Floats:
    """Number the clusters as SciPy does, and make the heights rise, so that each cut has one."""
    count = len(joins) + 1
    merges, names, sizes, last = np.zeros((len(joins), 4)), list(range(count)), [1] * count, 0.0
    for step, (height, a, b) in enumerate(joins):
        last = max(height, last * (1 + 2.0**-40))
        sizes[a] += sizes[b]
        merges[step] = *sorted((names[a], names[b])), last, sizes[a]
        names[a] = count + step
    return merges


def build_tree(prototypes: Floats, rows: Rows, linkage: str, execution: Execution) -> ClusterTree:
    """The prototypes are encoded, on the scale of the rows."""
    sample = distinct_sample(Population(rows), MOST_ROWS)
    nearest = nearest_of(prototypes, sample.rows, 1).indices[:, 0]
    used, winners = np.unique(nearest, return_inverse=True)
    points, masses = prototypes[used], np.bincount(winners, sample.masses).astype(np.float64)
    metric = make_metric(rows.boundary.space._replace(ignore_missing=False))
    first = [
        Join(0.0, int(used[metric.rdists(prototypes[k : k + 1], points).argmin()]), k)
        for k in np.setdiff1d(np.arange(len(prototypes)), used).tolist()
    ]
    if len(used) == 1:
        return ClusterTree(linkage_matrix(first), 1)
    borders = find_borders(sample.rows, sample.masses, points, winners, execution)
    if linkage == "graph":
        joins = graph_joins(borders, points, masses, metric, execution)
    else:
        ward = linkage == "ward"
        joins = agglomerate(DistanceLinkage(points, masses, metric, ward), len(used), execution)
        costs = np.array([join.cost for join in joins])
        heights = ((np.sqrt(costs) if ward else costs) / rows.boundary.scale).tolist()
        joins = [join._replace(cost=height) for join, height in zip(joins, heights, strict=True)]
    later = [Join(height, int(used[a]), int(used[b])) for height, a, b in joins]
    return ClusterTree(linkage_matrix(first + later), choose_count(borders, joins, len(winners)))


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


def cut_tree(tree: ClusterTree, n_clusters: int | None = None) -> Indices:
    """Give each prototype's cluster. Clusters are numbered by their lowest prototypes."""
    count = len(tree.merges) + 1
    wanted = tree.n_clusters if n_clusters is None else n_clusters
    check_range("n_clusters", wanted, 1, count)
    check_range("the columns of a linkage matrix", tree.merges.shape[1], 4, 4)
    components, members = Components(count), list(range(count))
    for step, (a, b, _, _) in enumerate(tree.merges[: count - wanted].tolist()):
        valid = all(0 <= name < len(members) for name in (a, b))
        if not valid or not components.join(members[int(a)], members[int(b)]):
            raise ValueError(f"row {step} of the linkage matrix does not join two clusters")
        members.append(members[int(a)])
    return components.labels()


def cluster_prototypes(
    prototypes: Floats,
    X: Samples,
    n_clusters: int | None = None,
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> Indices:
    """Cut the tree of the graph linkage."""
    return cut_tree(cluster_tree(prototypes, X, "graph", space, execution), n_clusters)
