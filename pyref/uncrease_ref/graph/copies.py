"""Rows that repeat another, exactly or but for jitter. Copies would fill each other's lists."""

from collections.abc import Iterable

import numpy as np

from uncrease_ref.graph.components import pieces
from uncrease_ref.graph.edges import Graph
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.samples import Cells, dense_blocks
from uncrease_ref.spaces.search_index import SearchIndex

# Once short edges have joined a third of the rows, doubling their reach joins another third of the
# groups even on a line, and more in more dimensions. With copies a step comes that joins few.
STEADY = 0.85
# Nine rows in ten lie within a dot of their group's first row, in a picture of the whole, so no
# visible shape is lost. The rest may be in groups that ran together by chance.
DOT = 1 / 16
BLOT = 1 / 4


def first_equals(blocks: Iterable[Floats]) -> Indices:
    """Give for each row of the blocks the first that equals it, gaps included."""
    first: dict[tuple[bytes, bytes], int] = {}
    rows = (row for block in blocks for row in np.where(np.isnan(block), np.inf, block))
    cells = ((row.nonzero()[0].tobytes(), row[row != 0].tobytes()) for row in rows)
    return np.array([first.setdefault(own, r) for r, own in enumerate(cells)], np.int64)


def exact_copies(X: Cells) -> Indices:
    return first_equals(block for _, block in dense_blocks(X))


def distinct_rows(originals: Indices) -> Indices:
    return np.flatnonzero(originals == np.arange(len(originals)))


def are_dots(points: SearchIndex, originals: Indices, sizes: Indices) -> bool:
    """Measure each group from its first row, and the whole from the largest group."""
    extent = np.sort(points.lengths_from(int(sizes.argmax())))[3 * points.size // 4]
    within = np.zeros(points.size)
    for first in np.flatnonzero(sizes > 1).tolist():
        within[originals == first] = points.lengths_from(first)[originals == first]
    within.sort()
    return bool(within[9 * points.size // 10] <= DOT * extent and within[-1] <= BLOT * extent)


def near_copies(points: SearchIndex, graph: Graph, d: int) -> Indices | None:
    """Give for each row the first of its group, if the rows come in tight groups.

    The groups are the pieces that short edges form, where a longer reach first stops joining them;
    if that happens at several scales, at the widest. There must be enough to span d axes, and three
    at least, since a bridge joins two as well as any graph does.
    """
    n = points.size
    if n < 6:
        return None
    reach = float(np.sort(np.minimum.reduceat(graph.weights, graph.indptr[:-1]))[n // 2])
    count = len(distinct_rows(pieces(graph, reach)))
    found, settled = None, False
    while True:
        reach *= 2
        originals = pieces(graph, reach)
        sizes = np.bincount(originals)
        if 4 * sizes.max() > 3 * n:
            return found
        before, count = count, int((sizes > 0).sum())
        enough = count > d and (sizes > 1).sum() >= 3
        if count < STEADY * before:
            settled = False
        elif not settled and 3 * before <= 2 * n and enough and are_dots(points, originals, sizes):
            found, settled = originals, True
        if count == before:  # skip further steps that would add no edge
            reach = float(graph.weights[graph.weights > reach].min())
