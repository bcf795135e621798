"""Tells whether the data is in separate pieces, and whether clusters form a curve or a ring."""

import numpy as np

from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Indices, Mask, median
from uncrease_ref.numeric.dense_eigen import dense_eigenpairs
from uncrease_ref.numeric.elementary import PI, portable_atan2, portable_log, portable_sin
from uncrease_ref.numeric.sums import column_means, cross_product, dot, ordered_sum, product
from uncrease_ref.shape.patches import SMALL, Patches, members_of, summarise
from uncrease_ref.shape.skeleton import (
    Skeleton,
    is_open,
    lengths_between,
    skeleton_of,
    spanning_tree,
)
from uncrease_ref.shape.surroundings import Surroundings

# A piece with under one in so many nodes is taken for a clump of outliers.
LEAST_PIECE = 32
# A border is a valley if the log of the density falls by this much. It falls by up to 0.6 where
# many noisy rows on a surface are cut by chance, and by 2 between Gaussians 5 deviations apart.
VALLEY = 0.9
# A smaller cluster has too little inside to compare its border with, and is seldom cut by chance.
LEAST_COMPARED = 300
# With these limits, one or two in a hundred random layouts of clusters pass for a curve or a
# ring. Fewer clusters lie in a row too often by chance.
LEAST_CLUSTERS = 6
STRAIGHT = 1.5  # the distance across two steps of a curve, over the longer step
ROUND = 0.75  # the correlation of the distances with those of a regular polygon
IN_ORDER = 0.8  # the share of each cluster's two nearest that are next to it on the ring


def pieces_of(patches: Patches, joined: Mask) -> Indices | None:
    """Label the components of the patches, if more than one is large enough to count."""
    components = Components(len(joined))
    for a, b in np.argwhere(joined).tolist():
        components.join(a, b)
    pieces = components.labels()
    sizes = np.bincount(pieces[patches.of_nodes])
    return pieces if np.count_nonzero(LEAST_PIECE * sizes >= len(patches.of_nodes)) > 1 else None


def commonest_labels(patches: Patches, labels: Indices) -> Indices:
    return np.array([np.bincount(labels[own]).argmax() for own in members_of(patches.of_nodes)])


def without_valley(labels: Indices, chosen: Indices, around: Surroundings, k: int) -> Mask:
    """Tell for each two chosen clusters whether their border is about as dense as they are."""
    rows, local = around.graph.entry_rows(), around.local_dimension(k)
    lower, higher = np.sort([labels[rows], labels[around.graph.indices]], axis=0)
    large = chosen[np.bincount(labels)[chosen] >= LEAST_COMPARED]
    crossing = (lower != higher) & np.isin(lower, large) & np.isin(higher, large)
    radii, lower, higher = around.radii[rows[crossing]], lower[crossing], higher[crossing]
    inside = {label: median(around.radii[labels == label]) for label in set(large.tolist())}
    dense = chosen[:, None] == chosen
    for a, b in set(zip(lower.tolist(), higher.tolist(), strict=True)):
        border, sparser = median(radii[(lower == a) & (higher == b)]), max(inside[a], inside[b])
        if border <= sparser or (
            sparser > 0 and local * portable_log(np.array([border / sparser]))[0] < VALLEY
        ):
            dense |= np.outer(chosen == a, chosen == b) | np.outer(chosen == b, chosen == a)
    return np.asarray(dense)


def as_patches(labels: Indices, coordinates: Floats, radii: Floats) -> Patches:
    """Make a patch of each cluster. A small cluster joins the one with the nearest centre."""
    labels = np.unique(labels, return_inverse=True)[1]
    sizes, centres = np.bincount(labels), summarise(labels, coordinates, radii).centres
    large = np.flatnonzero(SMALL * len(sizes) * sizes >= len(labels))
    nearest = lengths_between(centres)[:, large].argmin(1)
    nearest[large] = np.arange(len(large))
    return summarise(nearest[labels], coordinates, radii)


def curve_through(centres: Floats) -> Skeleton | None:
    """Accept the spanning tree if it is a path without sharp turns, whose ends are apart."""
    if len(centres) < LEAST_CLUSTERS:
        return None
    lengths = lengths_between(centres)
    links = spanning_tree(lengths)
    for own, linked in zip(lengths, links, strict=True):
        first, *others = sides = np.flatnonzero(linked)
        if len(others) > 1 or (others and lengths[first, others[0]] < STRAIGHT * own[sides].max()):
            return None
    curve = skeleton_of(links, lengths)
    return curve if is_open(curve) else None


def ring_through(centres: Floats) -> Skeleton | None:
    """Order the centres by their angle on the first two axes, and check that with all axes."""
    if len(centres) < LEAST_CLUSTERS:
        return None
    count, offsets = len(centres), centres - column_means(centres)
    x, y = product(offsets, dense_eigenpairs(cross_product(offsets, offsets), 2).vectors.T).T
    places = np.argsort(np.argsort(portable_atan2(y, x), kind="stable"))
    apart, lengths = np.abs(places[:, None] - places), lengths_between(centres)
    links = (apart == 1) | (apart == count - 1)

    nearest = np.argsort(np.where(apart == 0, np.inf, lengths), kind="stable")[:, :2]
    in_order = int(np.take_along_axis(links, nearest, 1).sum())
    pairs = np.triu_indices(count, 1)
    both = lengths[pairs], portable_sin(PI * apart[pairs] / count)
    found, regular = (values - ordered_sum(values) / len(values) for values in both)
    is_round = dot(found, regular) > ROUND * np.sqrt(dot(found, found) * dot(regular, regular))
    return skeleton_of(links, lengths) if is_round and in_order >= IN_ORDER * 2 * count else None
