"""The weighted graph that clusters are cut from. Its members are nodes, or groups of them.

An edge weighs more the nearer its ends rank in each other's lists. A node's sparsity is the log of
the volume per row around it, so a border that is sparser than both sides is a valley. Weights and
sparsities are integers, whose sums do not depend on their order. The nodes are numbered from the
densest to the sparsest, so nothing depends on the order of the rows either.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.nodes import Nodes
from uncrease_ref.clusters.positions import positions_of
from uncrease_ref.graph.bridges import find_bridges
from uncrease_ref.graph.components import Components
from uncrease_ref.graph.edges import Edges
from uncrease_ref.numeric.arrays import Floats, Indices, median
from uncrease_ref.numeric.elementary import portable_log
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.scaling import unit_scale
from uncrease_ref.numeric.sums import largest_magnitude, ordered_sum
from uncrease_ref.spaces.outliers import typical_distance

# An edge weighs this much for each end's choice of the other, and this much more for what both
# choose. That is 70% of a mutual edge, so noise, which no row chooses back, connects little.
ONE_SIDED = 48
MUTUAL = 224
# The list of a row in a small, distant group ends where it leaves the group. There an edge is this
# many times as long as the one at half its rank, which is more than in any even spread over a
# plane, and twice as long as any that its other end has.
JUMP = 1.5
SPARSITY_STEPS = 32  # per unit of the log


class WeightedGraph(NamedTuple):
    # Each edge is listed from both ends.
    starts: Indices
    ends: Indices
    weights: Indices
    edge_sparsities: Indices  # the weight times the sum of the two ends' sparsities
    # For each member, sums over its edges, including those within it.
    sizes: Indices
    sparsities: Indices
    # For each member, sums over its rows: of 1, of the typical edge's length, and of the position.
    sums: Floats
    bridges: list[tuple[int, int]]  # these connect the components, the shortest first
    total: int  # of the sizes
    row_size: float  # the size of a member of mass 1, on average
    dimension: float  # an estimate from how the neighbours' distances grow

    @property
    def masses(self) -> Floats:
        return self.sums[:, 0]


def integer_sums(groups: Indices, values: Indices, count: int) -> Indices:
    sums = np.zeros(count, np.int64)
    np.add.at(sums, groups, values)
    return sums


def rank_weights(places: Floats, k: int) -> Floats:
    """Sum k, k - 1 and so on, over so many places of a list."""
    reached = np.minimum(places, k)
    return reached * (k + 0.5 - reached / 2)


def sparsities_of(radii: Floats, masses: Floats) -> tuple[Indices, float]:
    """Take the distances to each node's neighbours, and their mass. Also return the dimension."""
    k = radii.shape[1]
    half = max(k // 2, 1)
    # In d dimensions, twice as many neighbours reach 2^(1 / d) times as far.
    growth = float(ordered_sum(portable_log(radii[:, -1] / radii[:, half - 1]))) / len(radii)
    dimension = max(1.0, float(portable_log(np.array([k / half]))[0]) / max(growth, 2.0**-6))
    logs = dimension * portable_log(ordered_sum(radii)) - portable_log(masses)
    logs = np.clip(logs - median(logs), -64, 64)
    return np.floor(SPARSITY_STEPS * logs + 0.5).astype(np.int64), dimension


def bridges_of(
    nodes: Nodes, order: Indices, components: Indices, execution: Execution
) -> list[tuple[int, int]]:
    """Span the densest node of each component. Without coordinates, any order is as good."""
    firsts = np.unique(components, return_index=True)[1]
    if nodes.points is None or len(firsts) == 1:
        return [(0, node) for node in firsts[1:].tolist()]
    firsts = firsts[np.argsort(order[firsts])]
    points = nodes.points.subset(order[firsts])
    nearest = points.nearest_others(1, execution)
    links = find_bridges(points, nearest, True, execution)
    for a, (b, rdist) in enumerate(zip(*(part[:, 0].tolist() for part in nearest), strict=True)):
        links.append((rdist, min(a, b), max(a, b)))
    return [(int(firsts[a]), int(firsts[b])) for _, a, b in sorted(links)]


def weighted_graph(nodes: Nodes, execution: Execution) -> tuple[WeightedGraph, Indices]:
    """Link two or more nodes. Also return the member that each node has become."""
    n, width = nodes.nearest.indices.shape
    lengths = nodes.nearest.rdists * unit_scale(largest_magnitude(nodes.nearest.rdists))
    order = np.argsort(ordered_sum(lengths), kind="stable")
    members, masses, lengths = np.argsort(order), nodes.masses[order], lengths[order]
    others = members[nodes.nearest.indices[order]]

    # The floor keeps rows that nearly coincide from having an infinite density.
    radii = np.maximum(lengths, max(typical_distance(lengths[:, -1]) * 2.0**-20, 2.0**-600))
    jumps = (lengths > JUMP * radii[:, np.arange(width) // 2]) & (lengths > 2 * lengths[others, -1])
    is_cut = (jumps & (np.arange(width) >= nodes.smallest - 1)).cumsum(1) > 0
    radii = np.maximum.accumulate(np.where(is_cut, 0, radii), 1)
    sparsity, dimension = sparsities_of(radii, ordered_sum(masses[others]))

    # A list has k places, which its nodes share by their masses. A node that is heavier than its
    # neighbours takes the first places itself.
    place = ordered_sum(masses[others]) / nodes.k
    places = np.c_[np.maximum(masses / place - 1, 0), masses[others] / place[:, None]]
    passed = rank_weights(places.cumsum(1), nodes.k)
    chosen = np.where(
        is_cut | (others == np.arange(n)[:, None]),
        0,
        masses[:, None] * np.maximum(np.diff(passed), 0),
    )
    back = np.zeros((n, width))
    for rank in range(width):
        back += np.where(others[others, rank] == np.arange(n)[:, None], chosen[others, rank], 0)
    exact = ONE_SIDED * (chosen + back) + MUTUAL * np.minimum(chosen, back)
    loops = ((2 * ONE_SIDED + MUTUAL) * (masses * passed[:, 0])).astype(np.int64)

    own, ranks = np.nonzero(chosen)
    listed, is_alone = others[own, ranks], back[own, ranks] == 0
    weights = np.ceil(exact[own, ranks]).astype(np.int64)
    starts, ends = np.r_[own, listed[is_alone]], np.r_[listed, own[is_alone]]
    weights = np.r_[weights, weights[is_alone]]
    edge_sparsities = weights * (sparsity[starts] + sparsity[ends])
    outer = integer_sums(starts, weights, n)
    loops = np.maximum(loops, outer == 0)  # so that no size is 0
    sizes = loops + outer

    components = Components(n)
    for a, b in zip(own.tolist(), listed.tolist(), strict=True):
        components.join(a, b)
    labels = components.labels()
    positions = positions_of(Edges(own, listed, lengths[own, ranks]), labels, execution)
    graph = WeightedGraph(
        starts,
        ends,
        weights,
        edge_sparsities,
        sizes,
        2 * loops * sparsity + integer_sums(starts, edge_sparsities, n),
        masses[:, None] * np.c_[np.ones(n), radii[:, max(width // 2, 1) - 1], positions],
        bridges_of(nodes, order, labels, execution),
        int(sizes.sum()),
        float(sizes.sum()) / float(ordered_sum(masses)),
        dimension,
    )
    return graph, members


def contracted(graph: WeightedGraph, groups: Indices) -> WeightedGraph:
    """Merge the members of each group. The groups count up from 0."""
    count, crosses = int(groups.max()) + 1, groups[graph.starts] != groups[graph.ends]
    codes = (groups[graph.starts] * count + groups[graph.ends])[crosses]
    pairs, places = np.unique(codes, return_inverse=True)
    sums = np.zeros((count, graph.sums.shape[1]))
    np.add.at(sums, groups, graph.sums)
    return WeightedGraph(
        pairs // count,
        pairs % count,
        integer_sums(places, graph.weights[crosses], len(pairs)),
        integer_sums(places, graph.edge_sparsities[crosses], len(pairs)),
        integer_sums(groups, graph.sizes, count),
        integer_sums(groups, graph.sparsities, count),
        sums,
        [(int(groups[a]), int(groups[b])) for a, b in graph.bridges],
        graph.total,
        graph.row_size,
        graph.dimension,
    )
