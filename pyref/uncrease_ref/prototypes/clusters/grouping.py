"""A cluster or a label for each prototype."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import MAX_COUNT, check_indices, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.prototypes.clusters.linkage import join_to
from uncrease_ref.prototypes.clusters.links import link_prototypes
from uncrease_ref.prototypes.clusters.valleys import valley_clusters
from uncrease_ref.prototypes.engine.assignment import prototype_rows, query
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.sample import distinct_sample
from uncrease_ref.search.index import MetricIndex
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space

# The smallest cluster is then 1 row in 700, and a mapped file is not copied whole.
MOST_ROWS = 32768


def find_clusters(prototypes: Floats, encoded: Floats, rows: Rows, wanted: int | None) -> Indices:
    if len(encoded) == 1:
        return np.zeros(1, np.int64)
    space, sample = rows.boundary.space, distinct_sample(Population(rows), MOST_ROWS)
    among = MetricIndex(prototype_rows("prototypes", prototypes, space), space)
    links = link_prototypes(encoded, among, sample)
    valleys = valley_clusters(encoded, links, sample)
    return valleys if wanted is None else join_to(wanted, encoded, links, valleys, rows.metric)


def cluster_prototypes(
    prototypes: Floats,
    X: Samples,
    n_clusters: int | None = None,
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> Indices:
    """Give each prototype's cluster. Clusters are numbered by their lowest prototypes."""
    encoded, rows = query(prototypes, X, space)
    rows.check_some_weight()
    if n_clusters is not None:
        check_range("n_clusters", n_clusters, 1, len(encoded))
    return find_clusters(prototypes, encoded, rows, n_clusters)


def label_prototypes(
    prototypes: Floats,
    winners: Indices,
    labels: Indices,
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> Indices:
    """Give the commonest label of each prototype's rows, and the lowest of equals.

    A prototype without rows takes the label of the nearest that has some.
    """
    own = prototype_rows("prototypes", prototypes, space)
    check_range("len(winners)", len(winners), 1)
    check_range("len(labels)", len(labels), len(winners), len(winners))
    check_indices("winners", winners, own.size)
    check_indices("labels", labels, MAX_COUNT)
    codes, counts = np.unique(winners * MAX_COUNT + labels, return_counts=True)
    codes = codes[np.argsort(-counts, kind="stable")]
    used, firsts = np.unique(codes // MAX_COUNT, return_index=True)
    result = np.full(own.size, -1, np.int64)
    result[used] = codes[firsts] % MAX_COUNT
    empty = np.flatnonzero(result < 0)
    result[empty] = result[used[nearest_of(own.read(used), own.subset(empty), 1).indices[:, 0]]]
    return result
