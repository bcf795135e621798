"""Finds the rows that should not be nodes of a graph. Models place them afterwards, as new rows.

A row with few values is at distance 0 from many others, a hub is near all clusters at once, and an
outlier is about as far from one layer of a fold as from the next. All three make false edges.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.connected import check_related
from uncrease_ref.graph.copies import distinct_rows
from uncrease_ref.graph.lists import Lists, among, search_lists, search_mode
from uncrease_ref.numeric.arrays import Floats, Indices, Mask
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.samples import Cells, take_cells
from uncrease_ref.spaces.outliers import OUTLIER_FACTOR, typical_distance
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space

# Rows with few values crowd the lists if their odds of being listed are this many times chance.
# On digits and surveys with gaps, leaving them out gained nothing up to 5, and mostly did from 9.
CROWDING = 8
# The average row is in k lists, and a hub in more than this many times k. Of 36 public sets of
# cells, images and embeddings, none loses more than three rows to the rules of this file.
HUB_FACTOR = 20
# Among few rows, a third of all lists is enough, if that is this many times the average.
LEAST_HUB_FACTOR = 5
# Hubs hide those behind them, so they are sought again. Noise in many columns never runs out.
HUB_ROUNDS = 3


class LeftOut(NamedTuple):
    rows: Indices
    lengths: Floats  # to the nearest node


NONE_LEFT_OUT = LeftOut(np.zeros(0, np.int64), np.zeros(0))


def has_few_values(X: Cells, space: Space, lists: Lists, k: int) -> Mask:
    """Mark the nodes with under half as many values as the most complete tenth of them have.

    None is marked unless they crowd the other nodes' lists, since half of many values may do.
    """
    if not space.ignore_missing:
        return np.zeros(lists.points.size, np.bool_)
    values = X.shape[1] - Rows("X", X, space).missing[distinct_rows(lists.originals)]
    few: Mask = 2 * values < typical_distance(values.astype(np.float64))
    listed = few[lists.first(k).indices[~few]]
    odds_listed = float(listed.sum()) * float((~few).sum())
    return few & (odds_listed > CROWDING * (float((~listed).sum()) * float(few.sum())))


def is_hub(lists: Lists, k: int) -> Mask:
    n = lists.points.size
    listed = np.bincount(lists.first(k).indices.ravel(), minlength=n)
    return listed > min(max(n // 3, LEAST_HUB_FACTOR * k), HUB_FACTOR * k)


def is_outlier(lists: Lists, k: int) -> Mask:
    """Mark the nodes that are far from all but one other, for the data and for their region.

    The second measure, the median radius of their neighbours, spares sparse clusters and tails.
    """
    indices, rdists = lists.first(k)
    radii, second = (lists.points.length(rdists[:, rank]) for rank in (k - 1, min(1, k - 1)))
    usual = np.maximum(typical_distance(radii), np.sort(radii[indices])[:, (k - 1) // 2])
    outliers: Mask = (second > OUTLIER_FACTOR * usual) & (usual > 0)
    return outliers


def leave_out(
    X: Cells,
    space: Space,
    lists: Lists,
    k: int,
    execution: Execution,
    unwanted: Mask | None = None,
    spared: Mask | None = None,
) -> tuple[Lists, LeftOut]:
    """Take those rows out of the lists. Each one's original becomes its nearest node.

    The masks mark rows that go in any case, and rows that stay in any case.
    """

    def without(lists: Lists, marked: Mask) -> Lists:
        if spared is not None:
            marked = marked & ~spared[distinct_rows(lists.originals)]
        if not marked.any() or np.count_nonzero(~marked) <= k:
            return lists
        rest = among(X, lists, ~marked, k, execution)
        if rest.width >= k:
            return rest
        # The spare neighbours usually save the next round a search.
        mode = search_mode(rest.recall)
        return search_lists(X, space, rest.originals, rest.points, 2 * k, mode, execution)

    if unwanted is not None:
        lists = without(lists, unwanted[distinct_rows(lists.originals)])
    if k > 0:
        lists = without(lists, has_few_values(X, space, lists, k))
        for _ in range(HUB_ROUNDS):
            lists = without(lists, is_hub(lists, k))
        lists = without(lists, is_outlier(lists, k))

    originals, rows = lists.originals.copy(), np.flatnonzero(lists.originals < 0)
    if len(rows) == 0:
        return lists, NONE_LEFT_OUT
    nodes, rdists = lists.points.nearest_to("X", take_cells(X, rows), 1, execution)
    check_related(rows, rdists[:, 0])
    originals[rows] = distinct_rows(originals)[nodes[:, 0]]
    return lists._replace(originals=originals), LeftOut(rows, lists.points.length(rdists[:, 0]))
