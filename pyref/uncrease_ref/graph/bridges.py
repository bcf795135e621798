"""The edges that make a neighbour graph connected.

Boruvka's algorithm: in each round every component takes its shortest outgoing edge, which at least
halves their number. Edges are totally ordered, so the result is the tree that Kruskal's would give.
"""

import numpy as np

from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.search.brute_force import brute_force
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.neighbors import Neighbors

Link = tuple[float, int, int]  # reduced distance, lower row, higher row

# An approximate tree is found among about this many rows, and one more for each component.
SAMPLE_ROWS = 8192


def shortest_bridges(points: SearchIndex, labels: Indices, execution: Execution) -> list[Link]:
    """Find the shortest edge out of each component but the largest, which the others will reach."""
    rows = np.flatnonzero(labels != np.bincount(labels).argmax())

    def rdists_to_other_components(block: slice) -> Floats:
        return np.where(labels[rows[block], None] == labels, np.inf, points.rdists(rows[block]))

    found = brute_force(rdists_to_other_components, len(rows), points.size, 1, execution)
    shortest: dict[int, Link] = {}
    for row, [other], [rdist] in zip(
        rows.tolist(), found.indices.tolist(), found.rdists.tolist(), strict=True
    ):
        link = (rdist, min(row, other), max(row, other))
        shortest[labels[row]] = min(shortest.get(labels[row], link), link)
    return list(shortest.values())


def components_of(chosen: Neighbors) -> Components:
    components = Components(len(chosen.indices))
    for row, others in enumerate(chosen.indices):
        for other in others.tolist():
            components.join(row, other)
    return components


def spanning_tree(points: SearchIndex, components: Components, execution: Execution) -> list[Link]:
    bridges: list[Link] = []
    while components.count > 1:
        shortest = shortest_bridges(points, components.labels(), execution)
        bridges.extend(link for link in shortest if components.join(link[1], link[2]))
    return bridges


def shortened(bridge: Link, points: SearchIndex, chosen: Neighbors) -> Link:
    """Move either end of a bridge to one of its neighbours, while that makes it shorter."""
    while True:
        before = bridge
        for fixed, moved in (before[1:], before[:0:-1]):
            others = chosen.indices[moved]
            rdists = points.listed_rdists(fixed, others)
            for rdist, other in zip(rdists.tolist(), others.tolist(), strict=True):
                bridge = min(bridge, (rdist, min(fixed, other), max(fixed, other)))
        if not bridge[0] < before[0]:
            return bridge


def approximate_tree(
    points: SearchIndex, chosen: Neighbors, components: Components, execution: Execution
) -> list[Link]:
    """Span evenly spaced rows of each component, and then shorten the bridges."""
    stride, firsts = -(-points.size // SAMPLE_ROWS), components.firsts()
    order = np.argsort(firsts, kind="stable")
    places = np.arange(points.size) - np.searchsorted(firsts[order], firsts[order])
    sample = np.sort(order[places % stride == 0])
    parts = Components(len(sample))
    for i, first in enumerate(np.searchsorted(sample, firsts[sample]).tolist()):
        parts.join(i, first)
    return [
        shortened((rdist, int(sample[low]), int(sample[high])), points, chosen)
        for rdist, low, high in spanning_tree(points.subset(sample), parts, execution)
    ]


def find_bridges(
    points: SearchIndex, chosen: Neighbors, exact: bool, execution: Execution
) -> list[Link]:
    """Join the components of the chosen neighbours by their minimum spanning tree.

    If those are not `exact`, the tree is approximate too, since finding the shortest bridges may
    take quadratic time.
    """
    components = components_of(chosen)
    if exact or components.count == 1:
        return spanning_tree(points, components, execution)
    return approximate_tree(points, chosen, components, execution)
