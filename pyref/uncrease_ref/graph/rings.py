"""The further bridges that keep a ring of clusters closed.

A spanning tree cannot hold a ring. So two components are also joined unless a third is nearer to
both than they are to each other, which gives their relative neighbourhood graph. Joining more
pairs than that flattens rings and folds.

The components are those of each row's first few neighbours. Longer lists join most clusters of a
ring by themselves, and would leave just its widest gap open.
"""

import numpy as np

from uncrease_ref.graph.bridges import Link, components_of
from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.metric import NO_SHARED_COLUMNS

# The distance between two components is that of their closest rows, in a sample whose pairs take
# a fraction of a second. A component needs a few rows in it, and gains little from very many.
SAMPLE_ROWS = 2048
LEAST_ROWS, MOST_ROWS = 4, 128
# A gap that is this many times as wide as any that is crossed already is the opening of an arc. Of
# n random spacings on a ring, the widest exceeds 2.5 times the next with chance 3.3 / n^1.5.
CHANCE_GAP = 2.5


def sample_of(labels: Indices, count: int) -> Indices:
    """Take evenly spaced rows of each component."""
    parts = []
    for label in range(count):
        members = np.flatnonzero(labels == label)
        size = min(len(members), MOST_ROWS, SAMPLE_ROWS // count)
        parts.append(members[np.arange(size) * len(members) // size])
    return np.sort(np.concatenate(parts))


def ring_bridges(points: SearchIndex, chosen: Neighbors, tree: list[Link]) -> list[Link]:
    """Return the bridges between near components that neither the lists nor the tree join."""
    few = (points.size - 1).bit_length()  # log2 n, which is likely to keep a cluster connected
    labels = components_of(Neighbors(chosen.indices[:, :few], chosen.rdists[:, :few])).labels()
    count = int(labels.max()) + 1
    if not 4 <= count <= SAMPLE_ROWS // LEAST_ROWS:  # of three, no rule joins the farthest pair
        return []
    rows = sample_of(labels, count)
    first, second = np.nonzero(np.triu(labels[rows, None] != labels[rows]))
    rdists = points.subset(rows).rdists(np.arange(len(rows)))[first, second]
    order = np.argsort(rdists, kind="stable")
    pairs = np.sort(labels[rows[[first[order], second[order]]]], axis=0)
    closest = order[np.unique(pairs[0] * count + pairs[1], return_index=True)[1]]
    ends = rows[first[closest]].tolist(), rows[second[closest]].tolist()
    links: list[Link] = list(zip(rdists[closest].tolist(), *ends, strict=True))

    own, ranks = np.nonzero(labels[:, None] != labels[chosen.indices])
    listed = chosen.rdists[own, ranks].tolist(), own.tolist(), chosen.indices[own, ranks].tolist()
    known: list[Link] = [*tree, *zip(*listed, strict=True)]
    gaps = np.where(np.eye(count), 0, np.inf)
    for rdist, low, high in links + known:
        a, b = labels[low], labels[high]
        gaps[a, b] = gaps[b, a] = min(gaps[a, b], rdist)
    joined = {frozenset((labels[low], labels[high])) for _, low, high in known}
    widest = max(gaps[labels[low], labels[high]] for _, low, high in known)
    longest = CHANCE_GAP * points.length(np.array(widest))
    return [
        (rdist, low, high)
        for rdist, low, high in links
        if frozenset((labels[low], labels[high])) not in joined
        and rdist < NO_SHARED_COLUMNS
        and points.length(np.array(rdist)) <= longest
        and rdist <= np.maximum(gaps[labels[low]], gaps[labels[high]]).min()
    ]
