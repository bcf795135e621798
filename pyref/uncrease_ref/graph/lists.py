"""The one neighbour search: each distinct row's nearest others, exact or approximate."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.copies import distinct_rows, nodes_of_rows
from uncrease_ref.numeric.arrays import Indices, Mask
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.samples import Cells, take_cells
from uncrease_ref.search.approximate.search import approximate_neighbors
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space

# The default of a neighbour graph, and enough for every model's default. An approximate search
# finds at least this many, so that its result does not depend on which model asks.
USUAL_NEIGHBORS = 25
# An exact search for so many rows takes half as long as an approximate one for all of them.
MOST_REFILLED = 2048


class Lists(NamedTuple):
    """The neighbour lists of the nodes, which are the rows that are their own originals."""

    originals: Indices  # for each row, the row that stands for it, or -1 if none does
    points: SearchIndex  # of the nodes
    nearest: Neighbors
    recall: float | None = None  # as measured, if the search was approximate

    @property
    def width(self) -> int:
        return int(self.nearest.indices.shape[1])

    def first(self, k: int) -> Neighbors:
        return Neighbors(self.nearest.indices[:, :k], self.nearest.rdists[:, :k])


def search_mode(recall: float | None) -> str:
    """Return how to search a subset of the rows whose own search had this recall."""
    return "exact" if recall is None else "auto"


def search_lists(
    X: Cells,
    space: Space,
    originals: Indices,
    points: SearchIndex,
    k: int,
    neighbors: str,
    execution: Execution,
) -> Lists:
    """Find at least k neighbours of each node, or all other nodes if there are fewer."""
    k = min(k, points.size - 1)
    if k == 0:
        return Lists(originals, points, Neighbors(np.zeros((1, 0), np.int64), np.zeros((1, 0))))
    if neighbors != "exact" and space.kind != "precomputed":
        rows = Rows("X", X, space).subset(distinct_rows(originals))
        width, asked = min(max(k, USUAL_NEIGHBORS), points.size - 1), neighbors == "approximate"
        if found := approximate_neighbors(points, rows, width, asked, execution):
            return Lists(originals, points, found.lists, found.recall)
    return Lists(originals, points, points.nearest_others(k, execution))


def among(X: Cells, lists: Lists, kept: Mask, k: int, execution: Execution) -> Lists:
    """Strike all other nodes from the lists, and cut each list to the length of the shortest.

    If that would leave approximate lists with fewer than k entries, the shortest are searched anew.
    """
    stays = kept[lists.nearest.indices[kept]]
    lengths = stays.sum(1)
    width = int(lengths.min())
    if width < k and lists.recall is not None:
        width = int(np.sort(lengths)[min(MOST_REFILLED, len(lengths) - 1)])
    ranks, numbers = np.argsort(~stays, kind="stable")[:, :width], kept.cumsum() - 1
    indices = numbers[np.take_along_axis(lists.nearest.indices[kept], ranks, 1)]
    rdists = np.take_along_axis(lists.nearest.rdists[kept], ranks, 1)
    points = lists.points.subset(np.flatnonzero(kept))
    is_kept = (lists.originals >= 0) & kept[nodes_of_rows(lists.originals)]
    originals = np.where(is_kept, lists.originals, -1)
    if len(short := np.flatnonzero(lengths < width)):
        cells = take_cells(X, distinct_rows(originals)[short])
        found = points.nearest_to("X", cells, width + 1, execution)
        others = np.argsort(found.indices == short[:, None], kind="stable")[:, :width]
        indices[short], rdists[short] = (np.take_along_axis(part, others, 1) for part in found)
    return Lists(originals, points, Neighbors(indices, rdists), lists.recall)


def with_copies(lists: Lists, k: int) -> Neighbors:
    """Return the k nearest others of every row, as if the duplicates had been searched too."""
    nodes = nodes_of_rows(lists.originals)
    if len(nodes) == lists.points.size:
        return lists.first(k)
    members = np.split(np.argsort(nodes, kind="stable"), np.bincount(nodes).cumsum()[:-1])
    found = Neighbors(np.zeros((len(nodes), k), np.int64), np.zeros((len(nodes), k)))
    for node, (others, rdists) in enumerate(zip(*lists.first(k), strict=True)):
        groups = zip([node, *others], [0.0, *rdists], strict=True)
        best = sorted((rdist, row) for own, rdist in groups for row in members[own][: k + 1])
        for row in members[node]:
            rest = [entry for entry in best[: k + 1] if entry[1] != row][:k]
            found.rdists[row] = [rdist for rdist, _ in rest]
            found.indices[row] = [other for _, other in rest]
    return found
