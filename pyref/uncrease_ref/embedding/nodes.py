"""The rows that a Landmark-Isomap works on, with their neighbour graph."""

from typing import NamedTuple

from uncrease_ref.graph.edges import Graph
from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.search.index import SearchIndex


class Nodes(NamedTuple):
    """The distinct rows, and their connected neighbour graph before any repair."""

    originals: Indices  # for each row, the row that it duplicates, or itself
    points: SearchIndex | None  # none for a supplied graph
    graph: Graph
    k: int
    scale: float
    recall: float | None = None
