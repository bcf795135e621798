"""The approximate search for each row's nearest others.

Each row is compared with the rows of the lists that it probes in an inverted file. Rounds of
descent follow, and then more probes, until the measured recall is good. All of this compares
rounded rows. Exact distances then rank each row's shortlist.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.search.approximate.descent import Descent
from uncrease_ref.search.approximate.inverted_file import InvertedFile, find_centres, rows_by_list
from uncrease_ref.search.approximate.joins import Joins
from uncrease_ref.search.approximate.recall import RecallTest
from uncrease_ref.search.approximate.shortlists import NO_ROW, UNIT, Shortlists, rows_of
from uncrease_ref.search.choose import is_large_and_wide
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.search.rounded.rounding import can_round
from uncrease_ref.spaces.rows import Rows

# Rounds of descent go on until the recall is AIM, or until one gains less than LEAST_GAIN.
AIM = 0.99
LEAST_GAIN = 0.02
# Below this recall the probes are then doubled, until a row has met MOST_COMPARED others. That
# limit keeps the time linear in the rows.
ENOUGH = 0.9
MOST_COMPARED = 65536
# At first, a row probes as many lists as gain PROBE_GAIN each on average. A round of descent gains
# about that much in the time of one probe.
LEAST_PROBES = 3
MOST_PROBES = 16
PROBE_GAIN = 0.004
# If the shortlists lack this much of what the probed lists hold, rounding is too coarse.
ROUNDING_LOSS = 0.05


class Approximate(NamedTuple):
    lists: Neighbors
    recall: float


def first_probes(shares: Floats) -> int:
    """Choose how many lists to probe, given the recall that each number would give."""
    probes = min(LEAST_PROBES, len(shares))
    while shares[probes - 1] < min(AIM, shares[-1] - PROBE_GAIN * (len(shares) - probes)):
        probes += 1
    return probes


def join_members(joins: Joins, k: int) -> None:
    """A list of up to k rows is joined with the lists after it, so that every row gets k others."""
    members = joins.file.members
    for number, own in enumerate(members):
        outer, last = own[:0], number
        while 0 < len(own) <= k - len(outer):
            last += 1
            outer = np.concatenate([outer, members[last % len(members)]])
        if len(own):
            joins.join(own, outer, joins.file.origin_of_row[own[0]], True)


def probe(joins: Joins, chosen: Indices, execution: Execution) -> None:
    """Join each list with the rows that have chosen its centre."""
    members = joins.file.members
    for number, visitors in enumerate(rows_by_list(chosen, len(members))):
        execution.report("neighbours", number / len(members))
        if len(own := members[number]):
            joins.join(own, visitors, joins.file.origin_of_row[own[0]], False)


def ranked_exactly(points: SearchIndex, lists: Shortlists, k: int) -> Neighbors:
    found = Neighbors(np.empty((points.size, k), np.int64), np.empty((points.size, k)))
    for row, listed in enumerate(rows_of(lists.entries())):
        others = listed[listed != NO_ROW]
        rdists = points.listed_rdists(row, others)
        nearest = np.lexsort((others, rdists))[:k]
        found.indices[row], found.rdists[row] = others[nearest], rdists[nearest]
    return found


def approximate_neighbors(
    points: SearchIndex, rows: Rows, k: int, asked: bool, execution: Execution
) -> Approximate | None:
    """Search the index of these rows. Return nothing where only the exact search will do."""
    if asked and (not rows.metric.euclidean_rdists or rows.has_missing):
        raise ValueError(
            "neighbors='approximate' needs complete rows, and the Euclidean or cosine metric"
        )
    if not can_round(rows) or not (asked or is_large_and_wide(*rows.source.shape)):
        return None
    execution.report("inverted file", 0.0)
    test, centres = RecallTest(points, rows, k, execution), find_centres(rows)
    shares = test.in_probes(rows, centres, min(MOST_PROBES, len(centres)))
    probes = first_probes(shares)
    nearest = nearest_of(centres, rows, probes)
    # A quarter more than k makes up for the rounding.
    joins = Joins(rows, InvertedFile(nearest, centres, rows), -(-(k + k // 4) // UNIT) * UNIT)
    join_members(joins, k)
    probe(joins, nearest.indices[:, 1:], execution)
    recall = test.of(joins.lists)
    if recall < shares[probes - 1] - ROUNDING_LOSS:
        return None

    descent = Descent(joins)
    while True:
        before = -1.0
        while recall < AIM and recall - before >= LEAST_GAIN:
            descent.run_round(execution)
            before, recall = recall, test.of(joins.lists)
        more = min(2 * probes, len(centres), MOST_COMPARED * len(centres) // rows.size)
        if recall >= ENOUGH or more <= probes:
            return Approximate(ranked_exactly(points, joins.lists, k), recall)
        probe(joins, nearest_of(centres, rows, more).indices[:, probes:], execution)
        probes, recall = more, test.of(joins.lists)
