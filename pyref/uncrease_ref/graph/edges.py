"""An undirected graph in compressed sparse rows, and its edges as a list."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from uncrease_ref.numeric.arrays import Floats, Indices, Mask


class Graph(NamedTuple):
    """An undirected graph in compressed sparse rows.

    Both ends list each edge. ``csr_matrix((weights, indices, indptr))`` is the same in SciPy.

    Attributes
    ----------
    indptr : ndarray of shape (n + 1,)
        Row r's entries run from ``indptr[r]`` to ``indptr[r + 1]``.
    indices : ndarray of shape (entries,)
        The neighbours, ascending within a row.
    weights : ndarray of shape (entries,)
        Their distances.
    n_bridges : int
        Edges that were added to connect the graph.
    """

    indptr: Indices
    indices: NDArray[np.int32]
    weights: Floats
    n_bridges: int

    @property
    def size(self) -> int:
        return len(self.indptr) - 1

    def entry_rows(self) -> Indices:
        """Return the row that lists each entry."""
        return np.repeat(np.arange(self.size), np.diff(self.indptr))

    def neighbors(self, row: int) -> NDArray[np.int32]:
        return self.indices[self.indptr[row] : self.indptr[row + 1]]


NO_GRAPH = Graph(np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0), 0)


class Edges(NamedTuple):
    first: Indices
    second: Indices
    lengths: Floats

    def where(self, mask: Mask) -> "Edges":
        return Edges(self.first[mask], self.second[mask], self.lengths[mask])

    def joined(self, more: "Edges") -> "Edges":
        return Edges(*map(np.concatenate, zip(self, more, strict=True)))  # type: ignore[arg-type]


def edges_of(graph: Graph) -> Edges:
    """List each edge once, lower end first, in ascending order."""
    rows = graph.entry_rows()
    return Edges(rows, graph.indices.astype(np.int64), graph.weights).where(rows < graph.indices)


def graph_of(size: int, edges: Edges, n_bridges: int = 0) -> Graph:
    """Build an undirected graph from edges. A repeated edge keeps its least length."""
    both_ways = edges.joined(Edges(edges.second, edges.first, edges.lengths))
    codes = both_ways.first * size + both_ways.second
    order = np.lexsort((both_ways.lengths, codes))
    entries, least = np.unique(codes[order], return_index=True)
    indptr = np.searchsorted(entries, np.arange(size + 1) * size).astype(np.int64)
    weights = both_ways.lengths[order[least]]
    return Graph(indptr, (entries % size).astype(np.int32), weights, n_bridges)


def check_layout(name: str, graph: Graph, least_rows: int = 1) -> None:
    indptr, indices, weights, _ = graph
    rises = graph.size >= least_rows and indptr[0] == 0 and (np.diff(indptr) >= 0).all()
    if not rises or not indptr[-1] == len(indices) == len(weights):
        raise ValueError(
            f"{name}.indptr must rise from 0 to the length of {name}.indices and {name}.weights"
        )


def check_graph(graph: Graph) -> None:
    """Require an undirected graph, as the class describes it."""
    check_layout("graph", graph)
    _, indices, weights, _ = graph
    if not ((weights >= 0) & (weights < 2.0**990)).all():  # so that no path's length overflows
        raise ValueError("graph.weights must be at least 0 and below 1e298")
    rows = graph.entry_rows()
    back = np.argsort(indices, kind="stable")
    if not (
        (indices[back] == rows).all()
        and (rows[back] == indices).all()
        and (weights[back] == weights).all()
        and (np.diff(rows * graph.size + indices) > 0).all()
    ):
        raise ValueError(
            "graph must list each edge at both ends, with one weight, in ascending order"
        )
