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


def find_bridges(points: SearchIndex, components: Components, execution: Execution) -> list[Link]:
    """Join the components by their minimum spanning tree, and return its edges."""
    bridges: list[Link] = []
    while components.count > 1:
        shortest = shortest_bridges(points, components.labels(), execution)
        bridges.extend(link for link in shortest if components.join(link[1], link[2]))
    return bridges
