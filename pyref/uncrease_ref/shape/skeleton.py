"""Links neighbouring patches, and measures the geodesics between their centres."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Mask
from uncrease_ref.numeric.sums import dot, norm, ordered_sum, product, quotient
from uncrease_ref.shape.patches import Patches
from uncrease_ref.shape.surroundings import Surroundings

# The separation of two patches is the distance between their centres, over the sum of their
# standard deviations in that direction. Adjacent patches of evenly spread rows have 1.7 to 1.9.
TOUCHING = 3.0
# Patches up to this separation are linked if anything else suggests it, which closes the holes that
# random sampling leaves. The layers of a fold are either farther apart or share no edge.
NEAR = 5.0
# Any patches are linked if the edges between them weigh this share of their heaviest borders.
HEAVY = 0.1
# An edge weighs this much over its rank among its node's edges, so that shortcuts count for little.
FIRST_EDGE = 2**20

# The data has an edge if this share of the patches lies off the centre of their surroundings, which
# are the nearest sixth of all patches. A sheet has 0.15 to 0.35, and a sphere under 0.03.
EDGE_SHARE = 0.08
# The squared offset from that centre, over the variance: 0.56 on a straight edge, and 0 inside.
OFF_CENTRE = 0.3


class Skeleton(NamedTuple):
    links: Mask
    lengths: Floats  # between all centres, in a straight line
    geodesics: Floats  # along the links; infinity where there is no path


def skeleton_of(links: Mask, lengths: Floats) -> Skeleton:
    """Find all geodesics by Floyd and Warshall's algorithm."""
    geodesics = np.where(links, lengths, np.inf)
    np.fill_diagonal(geodesics, 0)
    for via in range(len(links)):
        geodesics = np.minimum(geodesics, geodesics[via, :, None] + geodesics[via])
    return Skeleton(links, lengths, geodesics)


def lengths_between(centres: Floats) -> Floats:
    return norm(centres[:, None] - centres)


def spanning_tree(costs: Floats) -> Mask:
    """Give the cheapest links that connect everything, by Kruskal's algorithm."""
    first, second = np.triu_indices(len(costs), 1)
    components, tree = Components(len(costs)), np.zeros(costs.shape, np.bool_)
    for pair in np.argsort(costs[first, second], kind="stable").tolist():
        a, b = int(first[pair]), int(second[pair])
        tree[a, b] = tree[b, a] = components.join(a, b)
    return tree


def separations_of(patches: Patches) -> Floats:
    offsets = patches.centres - patches.centres[:, None]
    squares = dot(product(offsets, patches.scatters), offsets) / patches.sizes[:, None]
    spreads = np.sqrt(np.maximum(squares, 0))
    return quotient(dot(offsets, offsets), spreads + spreads.T, np.inf)


def border_shares(patches: Patches, around: Surroundings) -> Floats:
    """Weigh the edges between each two patches, beside the heaviest borders of those two."""
    graph, count = around.graph, len(patches.sizes)
    weights = np.zeros((count, count), np.int64)
    ends = patches.of_nodes[graph.entry_rows()], patches.of_nodes[graph.indices]
    np.add.at(weights, ends, FIRST_EDGE // around.ranks + 1)
    np.fill_diagonal(weights, 0)
    borders = np.sqrt(weights.astype(np.float64) * weights.T.astype(np.float64))
    heaviest = borders.max(1)
    return quotient(borders, np.sqrt(heaviest[:, None] * heaviest), 0.0)


def link_patches(patches: Patches, separations: Floats, around: Surroundings) -> Skeleton:
    shares = border_shares(patches, around)
    sure = (shares >= HEAVY) | spanning_tree(-shares) | (separations < TOUCHING)
    is_suggested = (shares > 0) | (sure[:, None] & sure).any(2)
    links = sure | (is_suggested & (separations < NEAR))
    np.fill_diagonal(links, False)
    return skeleton_of(links, lengths_between(patches.centres))


def has_edge(geodesics: Floats) -> bool:
    count, on_edge = len(geodesics), 0
    for patch, own in enumerate(geodesics):
        near = np.argsort(own, kind="stable")[: max(count // 6, 4)]
        squares = np.square(geodesics[np.ix_(near, near)])
        variance = ordered_sum(squares.ravel()) / (2 * squares.size)
        mean_square = ordered_sum(np.square(geodesics[patch, near])) / len(near)
        on_edge += bool(mean_square - variance > OFF_CENTRE * variance)
    return on_edge >= EDGE_SHARE * count
