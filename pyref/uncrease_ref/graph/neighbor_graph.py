"""The rows and their neighbour lists, found once for all the models that need them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from uncrease_ref.graph.connected import check_related
from uncrease_ref.graph.copies import are_originals, distinct_rows, exact_copies
from uncrease_ref.graph.edges import NO_GRAPH, Graph
from uncrease_ref.graph.lists import USUAL_NEIGHBORS, Lists, search_lists, search_mode, with_copies
from uncrease_ref.graph.supplied_graph import check_supplied, nearest_others_in_lists
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import are_magnitudes, check_not_empty, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import NO_CELLS, Cells, Samples, copy_cells, without_weights
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.search.nearest_points import Nearest, make_index
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.space import EUCLIDEAN, Space


class NeighborGraph(NamedTuple):
    """Rows with the neighbours of each distinct one, or else supplied lists without rows."""

    points: Cells
    space: Space
    originals: Indices = np.zeros(0, np.int64)  # the first equal row; empty before the search
    # For each distinct row its nearest others, numbered among the distinct rows.
    indices: NDArray[np.int32] = np.zeros((0, 0), np.int32)
    rdists: Floats = np.zeros((0, 0))
    recall: float | None = None  # as measured, if the search was approximate
    supplied: Graph = NO_GRAPH

    @property
    def is_supplied(self) -> bool:
        return len(self.supplied.indptr) > 0

    @property
    def size(self) -> int:
        return self.supplied.size if self.is_supplied else int(self.points.shape[0])


def as_neighbor_graph(X: Samples | NeighborGraph, space: Space, neighbors: str) -> NeighborGraph:
    """Return the graph that a model with these settings works on. Rows are borrowed, unsearched.

    A setting that the model leaves at its default is taken from the graph.
    """
    if not isinstance(X, NeighborGraph):
        check_not_empty("X", X)
        return NeighborGraph(without_weights("X", X), space)
    own = X.space
    if space[:3] not in (EUCLIDEAN[:3], own[:3]):
        raise ValueError(
            f"the model's metric ({space.kind}) is not that of the neighbour graph ({own.kind});"
            " leave it at its default"
        )
    if space.divisors is not None and (
        own.divisors is None or not np.array_equal(space.divisors, own.divisors)
    ):
        raise ValueError(
            "the model's scale is not that of the neighbour graph; set it on the graph alone"
        )
    if neighbors == "exact" and X.recall is not None:
        raise ValueError("neighbors='exact', but the neighbour graph was searched approximately")
    return X._replace(space=own._replace(ignore_missing=own.ignore_missing or space.ignore_missing))


def check_stored_lists(graph: NeighborGraph) -> None:
    """Check lists that may come from a file or from the caller's own code."""
    indices, rdists = graph.indices, graph.rdists
    if not (
        len(graph.originals) == graph.size
        and are_originals(graph.originals)
        and indices.shape == rdists.shape
        and len(distinct_rows(graph.originals)) == len(indices) > indices.shape[1]
        and ((indices >= 0) & (indices < len(indices))).all()
        and np.diff(np.sort(np.c_[indices, np.arange(len(indices))])).all()  # none comes twice
        and are_magnitudes(rdists)
    ):
        raise ValueError("the parts of the neighbour graph do not fit together")


def lists_of(
    graph: NeighborGraph, space: Space, k: int, neighbors: str, execution: Execution
) -> Lists:
    """Return the graph's lists if they hold k neighbours, and otherwise search its rows."""
    rows, is_searched = make_index("X", graph.points, space), len(graph.originals) > 0
    if is_searched:
        check_stored_lists(graph)
    originals = graph.originals if is_searched else exact_copies(graph.points)
    points = rows.subset(distinct_rows(originals))
    if is_searched and graph.indices.shape[1] >= min(k, points.size - 1):
        nearest = Neighbors(graph.indices.astype(np.int64), graph.rdists)
        return Lists(originals, points, nearest, graph.recall)
    return search_lists(graph.points, space, originals, points, k, neighbors, execution)


def with_lists(graph: NeighborGraph, k: int, neighbors: str, execution: Execution) -> NeighborGraph:
    """Return the graph with at least k neighbours of each row. It borrows the same rows."""
    originals, _, (indices, rdists), recall = lists_of(graph, graph.space, k, neighbors, execution)
    return NeighborGraph(
        graph.points, graph.space, originals, indices.astype(np.int32), rdists, recall
    )


def neighbor_graph(
    X: Samples,
    k: int = USUAL_NEIGHBORS,
    space: Space = EUCLIDEAN,
    neighbors: str = "auto",
    execution: Execution = DEFAULT,
) -> NeighborGraph:
    """Copy the rows of X, and find the k nearest others of each, or all if there are fewer."""
    check_range("n_neighbors", k, 1)
    graph = with_lists(as_neighbor_graph(X, space, neighbors), k, neighbors, execution)
    return graph._replace(points=copy_cells(graph.points))


def supplied_graph(lists: Graph) -> NeighborGraph:
    """Check neighbour lists that were found elsewhere, and make them a graph without rows."""
    check_supplied("graph", lists)
    return NeighborGraph(NO_CELLS, Space("precomputed"), supplied=lists)


def neighbor_lists(graph: NeighborGraph, k: int, execution: Execution = DEFAULT) -> Nearest:
    """Return the k nearest other rows of every row. A row's duplicates are among them."""
    check_range("n_neighbors", k, 0, graph.size - 1)
    if graph.is_supplied:
        return Nearest(*nearest_others_in_lists("graph", graph.supplied, k))
    lists = lists_of(graph, graph.space, k, search_mode(graph.recall), execution)
    indices, rdists = with_copies(lists, k)
    check_related(np.repeat(np.arange(graph.size), k), rdists.ravel())
    return Nearest(indices, unscale(lists.points.length(rdists), lists.points.scale))
