"""Rows that repeat another but for jitter. They would fill each other's lists of neighbours."""

import numpy as np

from uncrease_ref.embedding.repair.constants import DOT, STALLED
from uncrease_ref.embedding.repair.density import kth_lengths
from uncrease_ref.graph.components import pieces
from uncrease_ref.graph.edges import Graph
from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.search.index import SearchIndex


def are_dots(points: SearchIndex, firsts: Indices, d: int) -> bool:
    """Tell whether the groups are enough, and nine rows in ten lie within a dot of their first."""
    n, sizes = points.size, np.bincount(firsts)
    if (sizes > 0).sum() <= d or (sizes > 1).sum() < 3:
        return False
    extent, within = np.sort(points.lengths_from(int(sizes.argmax())))[3 * n // 4], np.zeros(n)
    for first in np.flatnonzero(sizes > 1).tolist():
        within[firsts == first] = points.lengths_from(first)[firsts == first]
    return bool(np.sort(within)[9 * n // 10] <= DOT * extent)


def near_copies(points: SearchIndex, graph: Graph, d: int) -> Indices | None:
    """Give for each node the first of its group, if a third of them or more come in tight groups.

    The groups are the components that short edges form, where longer edges first stop joining
    them; if that happens at several scales, at the widest. There must be enough to span d axes, and
    three at least, since a bridge joins two as well as any graph does.
    """
    n, found, settled = points.size, None, False
    if n < 6:
        return None
    reach = float(np.sort(kth_lengths(graph, 1))[n // 2])
    count = len(np.unique(pieces(graph, reach)))
    while True:
        reach *= 2
        firsts = pieces(graph, reach)
        if 4 * np.bincount(firsts).max() > 3 * n:
            return found
        before, count = count, len(np.unique(firsts))
        if count < STALLED * before:
            settled = False
        elif not settled and 3 * before <= 2 * n and are_dots(points, firsts, d):
            found, settled = firsts, True
        if count == before:  # skip further steps that would add no edge
            reach = float(graph.weights[graph.weights > reach].min())
