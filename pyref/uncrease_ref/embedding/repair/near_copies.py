"""Finds near duplicates: rows equal up to jitter, which would fill each other's neighbour lists."""

import numpy as np

from uncrease_ref.embedding.repair.constants import NEAR_COPY_RADIUS, STALLED
from uncrease_ref.embedding.repair.density import kth_lengths
from uncrease_ref.graph.components import pieces
from uncrease_ref.graph.edges import Graph
from uncrease_ref.numeric.arrays import Indices, median
from uncrease_ref.search.index import SearchIndex


def are_tight_groups(points: SearchIndex, firsts: Indices, d: int) -> bool:
    """Test that there are enough groups, and 90% of rows are close to their group's first row.

    Closeness is relative to the data's extent, measured from the largest group.
    """
    n, sizes = points.size, np.bincount(firsts)
    if (sizes > 0).sum() <= d or (sizes > 1).sum() < 3:
        return False
    extent, within = np.sort(points.lengths_from(int(sizes.argmax())))[3 * n // 4], np.zeros(n)
    for first in np.flatnonzero(sizes > 1).tolist():
        within[firsts == first] = points.lengths_from(first)[firsts == first]
    return bool(np.sort(within)[9 * n // 10] <= NEAR_COPY_RADIUS * extent)


def near_copies(points: SearchIndex, graph: Graph, d: int) -> Indices | None:
    """Return each node's first group member, if at least a third of the nodes are in tight groups.

    Groups are the components of short edges, at a length where doubling it stops merging them (the
    largest such scale). There must be enough groups to span d axes, and at least three, since a
    bridge joins two as well as any graph does.
    """
    n, found, settled = points.size, None, False
    if n < 6:
        return None
    reach = median(kth_lengths(graph, 1))
    count = len(np.unique(pieces(graph, reach)))
    while True:
        reach *= 2
        firsts = pieces(graph, reach)
        if 4 * np.bincount(firsts).max() > 3 * n:
            return found
        before, count = count, len(np.unique(firsts))
        if count < STALLED * before:
            settled = False
        elif not settled and 3 * before <= 2 * n and are_tight_groups(points, firsts, d):
            found, settled = firsts, True
        if count == before:  # skip further steps that would add no edge
            reach = float(graph.weights[graph.weights > reach].min())
