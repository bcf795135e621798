"""The further bridges that keep a ring of clusters closed.

A spanning tree cannot hold a ring. So two components are also joined unless a third is nearer to
both than they are to each other, which gives their relative neighbourhood graph. Joining more
pairs than that flattens rings and folds.
"""

import numpy as np

from uncrease_ref.graph.bridges import Link
from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.spaces.metric import NO_SHARED_COLUMNS

# The distance between two components is that of their closest rows, in a sample whose pairs take
# a fraction of a second. A component needs a few rows in it, and gains little from very many.
SAMPLE_ROWS = 2048
LEAST_ROWS, MOST_ROWS = 4, 128


def sample_of(labels: Indices, count: int) -> Indices:
    """Take evenly spaced rows of each component."""
    parts = []
    for label in range(count):
        members = np.flatnonzero(labels == label)
        size = min(len(members), MOST_ROWS, SAMPLE_ROWS // count)
        parts.append(members[np.arange(size) * len(members) // size])
    return np.sort(np.concatenate(parts))


def ring_bridges(points: SearchIndex, labels: Indices, tree: list[Link]) -> list[Link]:
    """Return the bridges that the spanning tree of these components lacks."""
    count = len(tree) + 1
    if not 4 <= count <= SAMPLE_ROWS // LEAST_ROWS:  # of three, the tree leaves out the farthest
        return []
    rows = sample_of(labels, count)
    first, second = np.nonzero(np.triu(labels[rows, None] != labels[rows]))
    rdists = points.subset(rows).rdists(np.arange(len(rows)))[first, second]
    order = np.argsort(rdists, kind="stable")
    pairs = np.sort(labels[rows[[first[order], second[order]]]], axis=0)
    closest = order[np.unique(pairs[0] * count + pairs[1], return_index=True)[1]]
    ends = rows[first[closest]].tolist(), rows[second[closest]].tolist()
    links: list[Link] = list(zip(rdists[closest].tolist(), *ends, strict=True))

    gaps = np.zeros((count, count))
    for rdist, low, high in links + tree:  # those of the tree are exact
        gaps[labels[low], labels[high]] = gaps[labels[high], labels[low]] = rdist
    joined = {frozenset((labels[low], labels[high])) for _, low, high in tree}
    return [
        (rdist, low, high)
        for rdist, low, high in links
        if frozenset((labels[low], labels[high])) not in joined
        and rdist < NO_SHARED_COLUMNS
        and rdist <= np.maximum(gaps[labels[low]], gaps[labels[high]]).min()
    ]
