"""Chooses the rows that are nodes of the graph, and counts how many rows each stands for."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.rounded_columns import without_rounding
from uncrease_ref.graph.connected import check_related
from uncrease_ref.graph.copies import distinct_rows, nodes_of_rows
from uncrease_ref.graph.left_out import leave_out
from uncrease_ref.graph.lists import USUAL_NEIGHBORS
from uncrease_ref.graph.neighbor_graph import NeighborGraph, lists_of
from uncrease_ref.graph.supplied_graph import check_supplied, padded_lists, usual_length
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.sums import ordered_sum
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.metrics import path_space

# With fewer neighbours than this, chance gaps split small data.
LEAST_NEIGHBORS = 10
# Data of at least so many rows is never treated as fewer, however often its rows repeat.
FEW_ROWS = 100


class Nodes(NamedTuple):
    originals: Indices  # for each row, the row that stands for it
    points: SearchIndex | None  # none for a supplied graph
    nearest: Neighbors  # with distances; a short supplied list is padded with its own node
    masses: Floats  # the weight of each node with its duplicates, in units of a typical node's
    unit: float  # that typical weight
    k: int  # the length of a full list
    smallest: int  # a group of less mass is no cluster
    recall: float | None = None

    @property
    def of_rows(self) -> Indices:
        return nodes_of_rows(self.originals)


def neighbor_count(n: int) -> int:
    """More neighbours blur thin clusters, and fewer let chance gaps split one."""
    least = min(max(n // 3, 2), LEAST_NEIGHBORS)
    return min(max(int(2 * math.sqrt(n) / 3), least), USUAL_NEIGHBORS)


def smallest_cluster(n: int) -> int:
    return min(max(int(math.sqrt(n) / 3), 4), 8)


def weigh(originals: Indices, weights: Floats) -> tuple[Floats, float, int]:
    """Return each row's mass with its duplicates, the unit of those masses, and their total.

    The unit is the median, so repeating every row changes nothing.
    """
    masses = np.bincount(originals, weights, len(weights)).astype(np.float64)
    own = np.sort(masses[masses > 0])
    total = float(ordered_sum(own))
    unit = min(float(own[len(own) // 2]), total / min(max(total, len(own)), FEW_ROWS))
    unit = max(unit, total * 2.0**-28)  # so that the sums of the graph's integers fit
    return (
        np.where(masses > 0, np.maximum(masses / unit, 2.0**-20), 0),
        unit,
        int(total / unit + 0.5),
    )


def supplied_nodes(graph: NeighborGraph, weights: Floats) -> Nodes:
    if not weights.all():
        raise ValueError("with supplied neighbour lists, no sample_weight may be 0")
    check_supplied("graph", graph.supplied)
    originals, width = np.arange(graph.size), usual_length(graph.supplied)
    masses, unit, n = weigh(originals, weights)
    k = neighbor_count(n) if width >= graph.size - 1 else min(neighbor_count(n), max(width, 1))
    nearest = padded_lists(graph.supplied, min(k, graph.size - 1))
    return Nodes(originals, None, nearest, masses, unit, k, smallest_cluster(n))


def nodes_of(graph: NeighborGraph, weights: Floats, neighbors: str, execution: Execution) -> Nodes:
    if graph.is_supplied:
        return supplied_nodes(graph, weights)
    space = path_space(graph.space)
    spread = without_rounding(graph.points, space, neighbor_count(graph.size))
    if spread is not None:
        graph = NeighborGraph(spread, space)
    lists = lists_of(graph, space, USUAL_NEIGHBORS, neighbors, execution)
    masses, unit, n = weigh(lists.originals, weights)
    k, smallest = neighbor_count(n), smallest_cluster(n)
    width = min(k, int(np.count_nonzero(masses)) - 1)
    # A row that is repeated often enough to be a cluster is no outlier.
    lists, _ = leave_out(
        graph.points, space, lists, width, execution, masses == 0, masses >= smallest
    )
    rows, (indices, rdists) = distinct_rows(lists.originals), lists.first(width)
    check_related(rows.repeat(width), rdists.ravel())
    nearest = Neighbors(indices, lists.points.length(rdists))
    return Nodes(
        lists.originals, lists.points, nearest, masses[rows], unit, k, smallest, lists.recall
    )
