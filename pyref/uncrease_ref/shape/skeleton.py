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
# Patches up to this separation are linked if they share a neighbour. That closes the holes that
# random sampling leaves, and cannot join two layers of a fold.
NEAR = 5.0
# Any patches are linked if the edges between them weigh this share of their heaviest borders.
HEAVY = 0.1
# Branches are traced along the borders that weigh this share, since two branches that run side by
# side have lighter borders all the way.
MAIN = 0.2
# An edge weighs this much over its rank among its node's edges, so that shortcuts count for little.
FIRST_EDGE = 2**20
# A gap that is this many times as wide as any that is crossed already is the opening of an arc.
# Narrower ones arise by chance, and the neighbour graph may have no edge across them.
OPENING = 2.0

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


def ends_of(geodesics: Floats) -> tuple[int, int]:
    """Give the two patches that are farthest apart."""
    return divmod(int(geodesics.argmax()), len(geodesics))


def is_open(skeleton: Skeleton) -> bool:
    """Tell whether the gap between the two ends is too wide for chance."""
    widest = skeleton.lengths[spanning_tree(skeleton.geodesics)].max()
    return bool(skeleton.lengths[ends_of(skeleton.geodesics)] > OPENING * widest)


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


def heavy_links(shares: Floats, least: float) -> Mask:
    return (shares >= least) | spanning_tree(-shares)


def main_paths(shares: Floats, lengths: Floats) -> Floats:
    """Give the geodesics along the main borders alone."""
    return skeleton_of(heavy_links(shares, MAIN), lengths).geodesics


def link_patches(patches: Patches, separations: Floats, shares: Floats) -> Skeleton:
    sure = heavy_links(shares, HEAVY) | (separations < TOUCHING)
    share_a_neighbor = (sure[:, None] & sure).any(2)
    links = sure | (share_a_neighbor & (separations < NEAR))
    np.fill_diagonal(links, False)
    skeleton = skeleton_of(links, lengths_between(patches.centres))
    a, b = ends_of(skeleton.geodesics)
    # In many dimensions all distances are alike, so the gap must also be small beside the widest.
    if 3 * skeleton.lengths[a, b] < skeleton.lengths.max() and not is_open(skeleton):
        links[a, b] = links[b, a] = True
        return skeleton_of(links, skeleton.lengths)
    return skeleton


def has_edge(geodesics: Floats) -> bool:
    count, on_edge = len(geodesics), 0
    for patch, own in enumerate(geodesics):
        near = np.argsort(own, kind="stable")[: max(count // 6, 4)]
        squares = np.square(geodesics[np.ix_(near, near)])
        variance = ordered_sum(squares.ravel()) / (2 * squares.size)
        mean_square = ordered_sum(np.square(geodesics[patch, near])) / len(near)
        on_edge += bool(mean_square - variance > OFF_CENTRE * variance)
    return on_edge >= EDGE_SHARE * count
