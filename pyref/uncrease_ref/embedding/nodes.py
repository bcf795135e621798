"""Chooses the rows that a Landmark-Isomap works on, and links them into a connected graph."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.isomap_model import IsomapOptions
from uncrease_ref.graph.connected import connected
from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.left_out import NONE_LEFT_OUT, LeftOut, leave_out
from uncrease_ref.graph.lists import Lists, with_copies
from uncrease_ref.graph.neighbor_graph import NeighborGraph, lists_of
from uncrease_ref.graph.supplied_graph import check_connected, tied_together, union_of_lists
from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.scaling import safe_scale
from uncrease_ref.numeric.sums import largest_magnitude
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.nearest_points import make_index


class Nodes(NamedTuple):
    """The rows that are nodes, and their connected graph before any repair."""

    originals: Indices  # for each row, the row that stands for it, or itself
    points: SearchIndex | None  # none for a supplied graph
    graph: Graph
    k: int
    scale: float
    recall: float | None = None
    left_out: LeftOut = NONE_LEFT_OUT


def default_neighbors(n: int, d: int) -> int:
    """Return enough neighbours to span the tangent space and make a connected graph likely."""
    return min(max(2 * d + 1, (n - 1).bit_length(), 2), n - 1)


def neighbor_count(options: IsomapOptions, n: int, dims: int) -> int:
    return min(options.n_neighbors or default_neighbors(n, dims), n - 1)


def linked(
    lists: Lists, k: int, close_rings: bool, left_out: LeftOut, execution: Execution
) -> Nodes:
    graph = connected(lists.points, lists.first(k), lists.recall is None, close_rings, execution)
    return Nodes(
        lists.originals, lists.points, graph, k, lists.points.scale, lists.recall, left_out
    )


def supplied_nodes(lists: Graph, k: int | None, may_tie: bool) -> Nodes:
    """Take every row as a node, since there are no coordinates to find other neighbours with."""
    graph, median_degree = union_of_lists("graph", lists, k)
    graph = tied_together(graph) if may_tie else graph
    check_connected("graph", graph)
    scale = safe_scale(largest_magnitude(graph.weights))
    k = min(max(median_degree, 1), graph.size - 1)
    return Nodes(
        np.arange(graph.size), None, graph._replace(weights=graph.weights * scale), k, scale
    )


def nodes_of(
    graph: NeighborGraph, options: IsomapOptions, dims: int, may_tie: bool, execution: Execution
) -> Nodes:
    """Link the rows of a graph, in the options' space.

    If `may_tie`, supplied lists need not be connected.
    """
    if graph.is_supplied:
        return supplied_nodes(graph.supplied, options.n_neighbors, may_tie)
    k, left_out = neighbor_count(options, graph.size, dims), NONE_LEFT_OUT
    lists = lists_of(graph, options.space, k, options.neighbors, execution)
    if options.repair:
        k = neighbor_count(options, lists.points.size, dims)
        lists, left_out = leave_out(graph.points, options.space, lists, k, execution)
    elif lists.points.size < graph.size:
        points = make_index("X", graph.points, options.space)
        lists = Lists(np.arange(graph.size), points, with_copies(lists, k), lists.recall)
    return linked(lists, k, options.repair and dims > 1, left_out, execution)
